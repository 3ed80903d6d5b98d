#include "formats/owl/owl.hpp"

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/common/rdf/syntax.hpp"
#include "formats/common/rdf/vocabulary.hpp"

namespace coremodels::owl {
namespace {

static_assert(kName == rdf::kOwlFormat);

// The text from its first word on.
std::string_view without_leading_comments(std::string_view text) {
  for (text = trim(text); text.starts_with('#');) text = trim(text.substr(std::min(text.find('\n'), text.size())));
  return text;
}

// Editors save an ontology in several syntaxes, all as `.owl`.
void refuse_other_syntaxes(const Source& source) {
  const std::string_view text = without_leading_comments(source.bytes());
  const Span where{&source, text.empty() ? 0 : static_cast<std::size_t>(text.data() - source.bytes().data())};
  if (text.starts_with('{')) throw InputError(where, "This is JSON. For OWL written as JSON-LD, use --from jsonld.");
  for (const auto& [start, syntax] : {std::pair{"Prefix(", "functional"}, std::pair{"Ontology(", "functional"},
                                      std::pair{"Prefix: ", "Manchester"}, std::pair{"Ontology: ", "Manchester"}}) {
    if (text.starts_with(start)) {
      throw InputError(where,
                       std::string("This is OWL's ") + syntax + " syntax. Save the ontology as Turtle or RDF/XML.");
    }
  }
}

}  // namespace

bool recognises(const Source& source, const Value& tree) {
  if (!tree.is_null()) return false;
  const std::string_view text = without_leading_comments(source.bytes());
  if (rdf::starts_as_xml(text)) return rdf::is_rdf_xml(source);
  if (text.starts_with("@prefix") || text.starts_with("@base")) return true;
  try {  // ShExC may start with the same directives
    return !rdf::parse_turtle(source).triples().empty();
  } catch (const InputError&) {
    return false;
  }
}

Schema decode(const Source& source, DecodeContext& /*context*/) {
  refuse_other_syntaxes(source);
  const rdf::Graph graph = rdf::starts_as_xml(source.bytes()) ? rdf::parse_rdf_xml(source) : rdf::parse_turtle(source);
  rdf::Reading reading(graph);
  reading.schema.name = stem_of(source.name());
  rdf::read_vocabulary(reading);
  return std::move(reading.schema);
}

void lower(Schema& schema, const EncodeOptions& /*options*/, Tally& tally) { rdf::lower_to_vocabulary(schema, tally); }

Value encode(const Schema& schema, const EncodeOptions& /*options*/, Tally& tally) {
  const bool is_native = schema.format == kName;
  rdf::Document document;
  if (is_native) {
    rdf::rewrite_vocabulary(schema, document, tally);
  } else {
    rdf::write_vocabulary(schema, rdf::Idiom::Owl, document, tally);
  }
  document.close(is_native);
  return rdf::turtle_text(document);
}

}  // namespace coremodels::owl
