#include "connectors/dbt/dbt.hpp"

#include <fmt/core.h>
#include <array>
#include <map>
#include <set>

#include "connectors/dbt/artifacts.hpp"
#include "connectors/dbt/dataset.hpp"
#include "connectors/dbt/files.hpp"
#include "connectors/dbt/review.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::dbt {
namespace {

constexpr std::array kArtifacts{
    ArtifactKind{"manifest", "target/manifest.json, which `dbt parse` writes"},
    ArtifactKind{"catalog", "target/catalog.json, which `dbt docs generate` writes"},
};

constexpr auto kProtections = std::to_array<std::string_view>({"public", "contracted", "exposed"});

// Whether the reader could break, or lose a column, with no finding of its own. What it reads is always protected.
bool hides_effects(const Edge& edge, const Type& reader) {
  const std::string& state = metadata_of(reader.facts)[kSql].text();
  if (edge.trace == nullptr) return is_one_of(state, {kUnread, kUncompiled});
  return state != kComplete && std::ranges::count(edge.columns(), ColumnEdge::Kind::Copy, &ColumnEdge::kind) > 0;
}

std::set<std::string> protected_by(const std::vector<std::string>& classes, const Estate& estate) {
  const auto protects = [&](std::string_view name) { return std::ranges::count(classes, name) > 0; };
  std::set<std::string> subjects;
  for (const Dataset& dataset : estate.datasets) {
    const Type& type = estate.type_of(dataset);
    if ((protects("public") && metadata_of(type.facts)["access"].is_text("public")) ||
        (protects("contracted") && has(type.facts, Feature::Contract)))
      subjects.insert(type.path);
  }
  const DatasetsBySubject datasets = datasets_by_subject(estate);
  for (const Edge& edge : estate.lineage) {
    const auto reader = datasets.find(edge.to);
    if (reader == datasets.end() ? protects("exposed") : hides_effects(edge, estate.schema.types[reader->second]))
      subjects.insert(edge.from);
  }
  return subjects;
}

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

void add_edges(const Resource& reader, const Queries::Traces& traces, const Project& project, Estate& estate) {
  const std::string owner = kind_of(reader.key) == "exposure" ? name_of_owner(reader.value["owner"]) : "";
  for (const std::string_view id : upstream_of(reader.value, project)) {
    const auto found = traces.find(id);
    estate.lineage.push_back({std::string(id), reader.key, "", found != traces.end() ? found->second : nullptr, owner});
  }
}

void add_datasets(Project& project, Reading& reading) {
  Estate& estate = reading.estate;
  std::unordered_map<const Resource*, TypeId> ids;
  for (const Resource* dataset : project.datasets()) estate.datasets.push_back({ids[dataset] = estate.schema.add({})});
  ChecksByDataset checks = read_checks(project, reading.lossiness);
  Queries queries(project);
  std::unordered_map<const Resource*, Queries::Traces> traces;
  for (const Resource* dataset : queries.in_order()) {
    const ModelQuery model = queries.read(*dataset);
    const Type& type = estate.schema.types[ids[dataset]] =
        read_dataset(*dataset, checks[dataset], model, project, reading);
    project.release(*dataset);
    queries.publish(*dataset, model, type);
    traces[dataset] = queries.trace(model, type);
    if (model.state != nullptr) reading.files[file_of(type, "file")] = raw_code_of(*dataset);
  }
  link_foreign_keys(estate);
  for (const auto* readers : {&project.datasets(), &project.exposures()}) {
    for (const Resource* reader : *readers) add_edges(*reader, traces[reader], project, estate);
  }
}

Reading read(const std::vector<Artifact>& artifacts) {
  constexpr std::size_t kLongestError = 300;
  Project project(artifacts);
  Reading reading;
  reading.name = reading.estate.schema.name = project.name();
  reading.facts = count_resources(project);
  reading.folder = project_folder(artifacts);
  add_datasets(project, reading);
  for (const Value* error : project.catalog_errors()) {
    const std::string message = "The catalog is partial, so the tables that it lacks were not compared.";
    const std::string cause = abbreviate(trim(error->text()), kLongestError);
    reading.lossiness.push_back(
        {Cause::InputIgnored, "catalog", fmt::format("{} {}", message, cause), error->where.position()});
    reading.findings.push_back(
        {Section::Coverage, Severity::Error, "not-compared", "catalog", "", message, cause, error->where.position()});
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
          .generate = generate,
          .review = review,
          .locate = locate,
          .protections = kProtections,
          .protected_by = protected_by,
          .recognises = is_manifest};
}

}  // namespace coremodels::dbt
