#include "connectors/dbt/dbt.hpp"
#include "connectors/dbt/project.hpp"
#include "connectors/dbt/schema_file.hpp"
#include "core/model/naming.hpp"
#include "core/text/strings.hpp"
#include "core/transform/pipeline.hpp"
#include "formats/registry.hpp"

namespace coremodels::dbt {
namespace {

void keep_resources(const std::vector<TypeId>& records, Schema& schema) {
  for (const TypeId id : records) {
    Type& type = schema.types[id];
    Value resource = metadata_of(type.facts);
    resource.slot("kind") = kind_of(type.path);
    type.facts.emplace_back(Feature::Spelling, std::move(resource), Span{}, kResource);
  }
}

// A model's name is that of a file and of a table, so letter case cannot tell two apart.
void make_models(const std::vector<TypeId>& records, Schema& schema) {
  const std::vector<NameRequest> all = requests_for_flat_types(schema, "_");
  const auto requests = collect<NameRequest>(records, [&](const TypeId id) { return all[id]; });
  const std::vector<std::string> names = NameScope({to_identifier, lower_case}).claim_all(requests);
  for (std::size_t at = 0; at < records.size(); ++at) {
    schema.types[records[at]].facts.emplace_back(
        Feature::Spelling, Value::object({{"kind", "model"}, {"name", names[at]}}), Span{}, kResource);
  }
}

}  // namespace

Generated generate(const Estate& estate, const Connector& origin) {
  constexpr Format kSchemaFile{.name = kVendor, .title = "dbt", .encode = write_schema_file};
  std::vector<TypeId> records;
  for (const Dataset& dataset : estate.datasets) {
    if (estate.type_of(dataset).is(Type::Kind::Record)) records.push_back(dataset.type);
  }
  Schema schema = to_schema(estate);
  (origin.name == kVendor ? keep_resources : make_models)(records, schema);
  translate_for(kSchemaFile, schema);
  Conversion conversion = convert(std::move(schema), kSchemaFile, {.vendor = std::string(origin.name)});
  return {{{"schema.yml", conversion.text()}}, std::move(conversion.ledger)};
}

}  // namespace coremodels::dbt
