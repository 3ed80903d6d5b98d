#include "formats/jsonld/jsonld.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "formats/common/rdf/spellings.hpp"
#include "formats/common/repeated_keys.hpp"
#include "formats/jsonld/dialects.hpp"
#include "formats/jsonld/syntax.hpp"

namespace coremodels::jsonld {
namespace {

static_assert(kName == rdf::kJsonLdFormat);

constexpr std::string_view kLayout = "layout";  // the key of the Spelling fact that holds `Expansion::layout`

bool is_linked_data(const Value& tree) {
  const Value& node = tree.items().empty() ? tree : tree.items().front();
  return node.find("@context") != nullptr || node.find("@graph") != nullptr || node.find("@id") != nullptr;
}

}  // namespace

bool recognises(const Source& /*source*/, const Value& tree) {
  return is_linked_data(tree) && tree.find("$schema") == nullptr;
}

Schema decode(const Source& source, DecodeContext& /*context*/) {
  RepeatedKeys repeated;
  const Value tree = parse_json(source, &repeated);
  if (!is_linked_data(tree) && !(tree.is_array() && tree.items().empty())) {
    throw InputError(tree.where, fmt::format(R"(Expected an object with "@context" and "@graph" but found {}{}.)",
                                             describe(tree.kind()), tree.is_object() ? " with neither" : ""));
  }
  Expansion expansion = expand(tree);
  rdf::Reading reading(expansion.graph);
  Schema& schema = reading.schema;
  schema.name = stem_of(source.name());
  read_sage_model(reading);
  rdf::read_vocabulary(reading);
  read_validations(schema);
  schema.facts.push_back(rdf::spelled::as(kLayout, std::move(expansion.layout), tree.where));
  append(schema.facts, std::move(expansion.notes));
  note_repeated_keys(repeated, schema);
  return std::move(schema);
}

void lower(Schema& schema, const EncodeOptions& /*options*/, Tally& tally) { rdf::lower_to_vocabulary(schema, tally); }

Value encode(const Schema& schema, const EncodeOptions& /*options*/, Tally& tally) {
  const Fact* layout = schema.format == kName ? rdf::spelled::in(schema.facts, kLayout) : nullptr;
  rdf::Document document;
  if (layout == nullptr) {
    rdf::write_vocabulary(schema, rdf::Idiom::SchemaOrg, document, tally);
    document.close(false);
    return compact(document);
  }
  rdf::rewrite_vocabulary(schema, document, tally);
  write_sage_links(schema, document);
  document.close(true);
  for (const Fact& fact : schema.facts) {
    if (fact.feature == Feature::NativeNote && fact.key.starts_with('@')) tally.keep(fact);  // the layout has it
  }
  return compact(document, layout->value);
}

}  // namespace coremodels::jsonld
