#include "connectors/dbt/dbt.hpp"

#include <array>
#include <map>
#include <set>

#include "connectors/dbt/dataset.hpp"

namespace coremodels::dbt {
namespace {

constexpr std::array kArtifacts{
    ArtifactKind{"manifest", "target/manifest.json, which `dbt parse` writes"},
    ArtifactKind{"catalog", "target/catalog.json, which `dbt docs generate` writes"},
};

// The datasets that a node reads, directly or through metrics and the like.
std::set<std::string_view> upstream_of(const Value& reader, const Project& project) {
  std::set<std::string_view> datasets;
  std::set<const Value*> seen;
  for (std::vector<const Value*> waiting{&reader}; !waiting.empty();) {
    const Value& node = *waiting.back();
    waiting.pop_back();
    for (const Value& id : node["depends_on"]["nodes"].items()) {
      if (project.dataset(id.text()) != nullptr) {
        datasets.insert(id.text());
      } else if (const Value* between = project.intermediary(id.text());
                 between != nullptr && seen.insert(between).second) {
        waiting.push_back(between);
      }
    }
  }
  return datasets;
}

Value count_resources(const Project& project) {
  std::map<std::string_view, std::size_t> counts;
  for (const Resource* dataset : project.datasets()) ++counts[kind_of(dataset->key)];
  counts["test"] = project.tests().size();
  counts["exposure"] = project.exposures().size();
  Value facts;
  for (const std::string kind : {"model", "seed", "snapshot", "source", "test", "exposure"})
    facts.add(kind + "s", std::to_string(counts[kind]));
  return facts;
}

Reading read(const std::vector<Artifact>& artifacts) {
  const Project project(artifacts);
  Reading reading;
  reading.name = reading.estate.schema.name = project.name();
  reading.facts = count_resources(project);
  ChecksByDataset checks = read_checks(project, reading.lossiness);
  for (const Resource* dataset : project.datasets()) add_dataset(*dataset, checks[dataset], project, reading);
  link_foreign_keys(reading.estate);
  for (const auto* readers : {&project.datasets(), &project.exposures()}) {
    for (const Resource* reader : *readers) {
      for (const std::string_view id : upstream_of(reader->value, project))
        reading.estate.lineage.push_back({std::string(id), reader->key});
    }
  }
  return reading;
}

std::optional<TableName> table_of(const Type& dataset) {
  const Value& metadata = metadata_of(dataset.facts);
  if (metadata["table"].text().empty()) return std::nullopt;
  return TableName{metadata["database"].text(), metadata["schema"].text(), metadata["table"].text()};
}

}  // namespace

Connector connector() {
  return {.name = kVendor,
          .title = "dbt",
          .default_estate = "dbt-project",
          .artifacts = kArtifacts,
          .read = read,
          .rules = rules(),
          .fill_gaps = fill_gaps,
          .table_of = table_of,
          .generate = generate};
}

}  // namespace coremodels::dbt
