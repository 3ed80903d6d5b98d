#include <algorithm>

#include "core/text/strings.hpp"
#include "formats/jsonschema/jsonschema.hpp"
#include "formats/jsonschema/writer.hpp"
#include "formats/openapi/defaults.hpp"
#include "formats/openapi/document.hpp"
#include "formats/openapi/openapi.hpp"
#include "formats/openapi/paths.hpp"
#include "formats/openapi/version_3_0.hpp"

namespace coremodels::openapi {
namespace {

std::string component_name(std::string_view name) {
  const bool is_legal =
      std::ranges::all_of(name, [](char letter) { return is_word_character(letter) || is_among(letter, ".-"); });
  return is_legal && !name.empty() ? std::string(name) : to_identifier(name);
}

// The source itself, if it is what was asked for.
const Value* document_to_keep(const Schema& schema, const EncodeOptions& options) {
  const Value* document = unchanged_document(schema);
  return document != nullptr && (*document)["openapi"].text().starts_with(options.version) ? document : nullptr;
}

Value info_of(const Schema& schema, Tally& tally) {
  Value info = Value::object({{"title", schema.name}, {"version", "1.0.0"}});
  for (const auto& [feature, key] :
       {std::pair(Feature::Label, "title"), {Feature::Description, "description"}, {Feature::Version, "version"}}) {
    const Fact* fact = find(schema.facts, feature);
    if (fact == nullptr || fact->value.text().empty()) continue;
    info.slot(key) = fact->value.text();
    tally.keep(*fact);
  }
  return info;
}

}  // namespace

void lower(Schema& schema, const EncodeOptions& options, Tally& tally) {
  if (document_to_keep(schema, options) != nullptr) return;
  forget_document(schema);
  if (schema.format != kName) take(schema.facts, Feature::Service);
  jsonschema::lower(schema, options, tally);
  if (schema.format != kName) drop_invalid_defaults(schema);
  if (options.version == "3.0") lower_to_3_0(schema);
}

Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally) {
  if (const Value* document = document_to_keep(schema, options)) {
    walk(schema, [&](const auto& node) {
      // A repeated key, or a password, is not in it.
      if constexpr (requires { node.feature; }) {
        if (node.feature == Feature::Unread && node.value.is_null()) return;
      }
      tally.keep(node);
    });
    return *document;
  }
  const bool is_3_0 = options.version == "3.0";
  jsonschema::Writer writer(schema, is_3_0 ? jsonschema::Draft::V4 : jsonschema::Draft::V2020, tally,
                            "components/schemas", {.legalise = component_name});
  Value document = Value::object(
      {{"openapi", is_3_0 ? "3.0.3" : "3.1.0"}, {"info", info_of(schema, tally)}, {"paths", Value::object()}});
  Value schemas = writer.write_definitions();
  for (Member& named : schemas.edit_members()) {
    if (is_3_0) respell_for_3_0(named.value);
  }
  if (schema.format == kName) {
    const auto write = [&](const Shape& shape) {
      Value written = writer.write(shape);
      if (is_3_0) respell_for_3_0(written);
      return written;
    };
    write_operations(schema, is_3_0, write, document, tally);
  }
  document.slot("components").add("schemas", std::move(schemas));
  return document;
}

}  // namespace coremodels::openapi
