#include "connectors/airbyte/airbyte.hpp"

#include <fmt/core.h>

#include <array>
#include <unordered_map>

#include "connectors/airbyte/stream.hpp"
#include "core/compare/digests.hpp"
#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels::airbyte {
namespace {

constexpr std::array kArtifacts{ArtifactKind{
    "catalog", "a catalog, a configured catalog, the output of `discover`, or a connection from the Config API"}};

// A format or an `airbyte_type` for which the model has no type of its own.
Ledger approximations_in(const Schema& schema) {
  Ledger ledger;
  for (const Type& type : schema.types) {
    for (const Element& field : type.elements) {
      walk(field.shape, [&](const Shape& shape) {
        for (const Fact& fact : shape.facts) {
          if (fact.feature != Feature::Format && fact.feature != Feature::NativeType &&
              fact.feature != Feature::Unresolved)
            continue;
          const std::string nearest = shape.is(Shape::Kind::Scalar) ? describe(shape.scalar) : schema.describe(shape);
          ledger.push_back(
              {fact.feature == Feature::Unresolved ? Cause::TypeUnresolved : Cause::TypeApproximated,
               field_subject(type.path, field.name),
               fmt::format("Native type '{}' was approximated as {}; the exact native type is preserved in "
                           "the vendor metadata mixin.",
                           fact.value.text(), pascal_case(nearest)),
               field.where.position()});
        }
      });
    }
  }
  return ledger;
}

// Pages may overlap, but two streams of one name that differ leave no way to tell which is meant.
void drop_repeated_streams(Estate& estate) {
  std::unordered_map<std::string, TypeId> first;
  std::optional<Digests> digests;
  std::erase_if(estate.datasets, [&](const Dataset& dataset) {
    const Type& stream = estate.type_of(dataset);
    const auto [entry, is_new] = first.try_emplace(stream.path, dataset.type);
    if (is_new) return false;
    if (!digests) digests.emplace(estate.schema);
    if (digests->of(entry->second) == digests->of(dataset.type)) return true;
    throw InputError(stream.where, fmt::format("The stream '{}' is declared twice, and differently.", stream.path));
  });
}

Reading read(const std::vector<Artifact>& artifacts) {
  Reading reading;
  NativeTypes native_types;
  for (const Artifact& artifact : artifacts) {
    const Value envelope = read_envelope(*artifact.source);
    for (const Entry& entry : entries_of(envelope)) add_stream(entry, reading.estate, native_types);
    if (envelope["syncCatalog"].is_object()) check_connection(envelope, reading.findings);
  }
  drop_repeated_streams(reading.estate);
  std::size_t fields = 0;
  for (const Dataset& dataset : reading.estate.datasets) fields += reading.estate.type_of(dataset).elements.size();
  reading.facts.add("streams", std::to_string(reading.estate.datasets.size()));
  reading.facts.add("fields", std::to_string(fields));
  reading.lossiness = approximations_in(reading.estate.schema);
  return reading;
}

bool recognises(const Source& source) {
  const auto has = [&](const char* key) { return source.text().find(key) != std::string::npos; };
  return has(R"("streams")") && (has(R"("json_schema")") || has(R"("jsonSchema")")) && reads_as(connector(), source);
}

}  // namespace

// Only a connection says in which schema a stream lands, and none says in which database.
std::optional<TableName> table_of(const Type& stream) {
  const Value& metadata = find(stream.facts, Feature::Mixin)->value;
  const std::string definition = lower_case(metadata["namespace_definition"].text());
  std::string schema = definition == "source" ? stream.scope : "";
  if (is_one_of(definition, {"customformat", "custom_format"}))
    schema = replace_all(metadata["namespace_format"].text(), "${SOURCE_NAMESPACE}", stream.scope);
  return TableName{"", to_word(schema), to_word(metadata["prefix"].text() + stream.name)};
}

Connector connector() {
  return {.name = kVendor,
          .title = "Airbyte",
          .default_estate = "airbyte-connection",
          .artifacts = kArtifacts,
          .read = read,
          .rules = rules(),
          .table_of = table_of,
          .landed_name = to_word,
          .review = review,
          .recognises = recognises};
}

}  // namespace coremodels::airbyte
