#include <fmt/core.h>

#include <unordered_set>

#include "core/text/error.hpp"
#include "formats/common/semantic/terms.hpp"
#include "formats/shex/facts.hpp"
#include "formats/shex/parser.hpp"
#include "formats/shex/reader.hpp"
#include "formats/shex/shex.hpp"

namespace coremodels::shex {
namespace {

// An address on the web is looked for under its last part, since nothing is downloaded.
const Source* open(const Import& import, DecodeContext& context) {
  const bool is_remote = semantic::is_absolute_iri(import.address);
  const std::string path =
      is_remote ? semantic::local_name(import.address) : semantic::unescape_local_name(import.address);
  const Source* importer = import.link.where.source;
  for (const char* extension : {".shex", ""}) {
    const Source* found = context.open_import(path + extension, importer);
    if (found != nullptr && (found != importer || !is_remote)) return found;
  }
  return nullptr;
}

// The source first, then all that it imports, each once.
std::deque<Document> load(const Source& source, DecodeContext& context, Facts& facts) {
  std::deque<Document> documents;
  std::unordered_set<const Source*> loaded{&source};
  documents.push_back(parse(source));
  for (std::size_t next = 0; next < documents.size(); ++next) {
    for (const Import& import : documents[next].imports) {
      const Source* found = open(import, context);
      if (found != nullptr && loaded.insert(found).second) documents.push_back(parse(*found));
      if (found != nullptr && next > 0) continue;
      facts
          .emplace_back(found != nullptr ? Feature::Spelling : Feature::Import, import.address, import.link.where,
                        next == 0 ? key::kImport : "")
          .explanation =
          fmt::format("The import <{}> was not found. Nothing is downloaded: give its folder with -I.", import.address);
    }
  }
  return documents;
}

void read_header(const Document& document, Span start, Facts& facts) {
  if (!document.heading.empty()) facts.emplace_back(Feature::Description, document.heading, start);
  if (document.base && semantic::is_absolute_iri(document.base->iri)) {
    facts.emplace_back(Feature::Spelling, document.base->iri, document.base->where, key::kBase);
    semantic::add_mapping(facts, document.base->iri, document.base->where, document.prefixes);
  }
  for (const semantic::Binding& binding : document.prefixes.bindings()) {
    facts.emplace_back(Feature::Spelling, Value::object({{"prefix", binding.prefix}, {"space", binding.space}}), start,
                       key::kPrefix);
  }
  if (!document.other_comments.empty()) {
    facts.emplace_back(Feature::Unread, Value(), document.other_comments.front()).explanation =
        fmt::format("Comments that describe no one shape, field or value are left out ({} in all).",
                    document.other_comments.size());
  }
}

}  // namespace

bool recognises(const Source& source, const Value& tree) {
  if (!tree.is_null()) return false;
  try {
    return !parse(source).declarations.empty();
  } catch (const InputError&) {
    return false;
  }
}

Schema decode(const Source& source, DecodeContext& context) {
  Schema schema;
  schema.name = stem_of(source.name());
  const std::deque<Document> documents = load(source, context, schema.facts);
  read_header(documents.front(), {&source, 0}, schema.facts);
  Reader(schema, documents).read();
  return schema;
}

}  // namespace coremodels::shex
