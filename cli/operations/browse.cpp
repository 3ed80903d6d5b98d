#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/operations/meaning.hpp"
#include "cli/operations/nodes.hpp"
#include "core/model/walk.hpp"
#include "core/report/markdown.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

struct Census {
  void add(const Schema& schema, const std::vector<Dataset>& datasets) {
    std::vector<TypeId> starts;
    starts.reserve(datasets.size());
    for (const Dataset& dataset : datasets) starts.push_back(dataset.type);
    const std::vector<bool> reached = reachable_from(schema, starts, false);
    for (TypeId id = 0; id < reached.size(); ++id) {
      if (!reached[id]) continue;
      ++(schema.types[id].is(Type::Kind::Taxonomy) ? taxonomies : types);
      elements += schema.types[id].elements.size();
    }
  }

  std::size_t types = 0;
  std::size_t elements = 0;
  std::size_t taxonomies = 0;
};

// 0 is the best; none where the node does not match.
std::optional<std::size_t> rank_of(const Nodes::Found& node, const std::string& wanted) {
  const std::string& name =
      node.element != nullptr ? node.element->name : node.governed->estate.type_of(node.dataset).name;
  const auto holds = [&](std::string_view text) {
    return fold_case_and_accents(text).find(wanted) != std::string::npos;
  };
  if (fold_case_and_accents(name) == wanted || fold_case_and_accents(node.subject) == wanted) return 0;
  if (holds(name)) return 1;
  if (holds(node.subject)) return 2;
  const auto tells = [&](const Fact& fact) {
    return (fact.feature == Feature::Description || fact.feature == Feature::Mapping ||
            fact.feature == Feature::Owner) &&
           holds(fact.value.text());
  };
  return std::any_of(node.facts->begin(), node.facts->end(), tells) ? std::optional<std::size_t>(3) : std::nullopt;
}

}  // namespace

Report summarise(const Scope& scope) {
  Project project(scope.graph, Store::Access::Read);
  Nodes nodes(project, scope.estate);
  Census all;
  Value estates = Value::array();
  Value datasets = Value::array();
  std::string table =
      markdown::table_head({"Estate", "Datasets", "Fields", "Taxonomies", "Lineage edges", "sameAs links"});
  for (const auto& [record, estate] : nodes.estates()) {
    Census own;
    own.add(estate.schema, estate.datasets);
    all = {all.types + own.types, all.elements + own.elements, all.taxonomies + own.taxonomies};
    const std::size_t links = project.open(record).links().size();
    estates.push(Value::object({{"vendor", record.vendor},
                                {"projectName", record.name},
                                {"datasets", estate.datasets.size()},
                                {"elements", own.elements},
                                {"taxonomies", own.taxonomies},
                                {"lineageEdges", estate.lineage.size()},
                                {"sameAsLinks", links}}));
    table +=
        markdown::row({record.key(), std::to_string(estate.datasets.size()), std::to_string(own.elements),
                       std::to_string(own.taxonomies), std::to_string(estate.lineage.size()), std::to_string(links)});
    for (const Dataset& dataset : estate.datasets) {
      const Type& type = estate.type_of(dataset);
      datasets.push(Value::object({{"id", node_id({project.identity().name, record.key(), type.path})},
                                   {"subject", type.path},
                                   {"estate", record.key()},
                                   {"fields", type.elements.size()}}));
    }
  }
  Report report{Value::object({{"projectId", project.identity().id},
                               {"project", project.identity().name},
                               {"typeCount", all.types},
                               {"elementCount", all.elements},
                               {"taxonomyCount", all.taxonomies},
                               {"estates", std::move(estates)}})};
  report.json.add("datasets", std::move(datasets));
  report.markdown = fmt::format("# Summary — {}\n\n{} types, {} elements and {} taxonomies.\n{}",
                                markdown::text(project.identity().name), all.types, all.elements, all.taxonomies,
                                nodes.estates().empty() ? "" : "\n" + table);
  return report;
}

Report search_nodes(const Scope& scope, const std::string& text, std::size_t offset, std::size_t limit) {
  constexpr std::size_t kLongestDescription = 100;
  const std::string wanted = fold_case_and_accents(trim(text));
  if (wanted.empty()) throw InputError("The text to search for is empty.");
  Project project(scope.graph, Store::Access::Read);
  Nodes nodes(project, scope.estate);
  std::array<std::vector<Nodes::Found>, 4> by_rank;
  nodes.for_each([&](const Nodes::Found& node) {
    if (const std::optional<std::size_t> rank = rank_of(node, wanted)) by_rank.at(*rank).push_back(node);
  });
  Value results = Value::array();
  std::string table = markdown::table_head({"Subject", "Estate", "Type", "Description"});
  std::size_t total = 0;
  for (const std::vector<Nodes::Found>& matches : by_rank) {
    for (const Nodes::Found& node : matches) {
      if (total++ < offset || results.items().size() >= limit) continue;
      results.push(to_json(node, nodes));
      table += markdown::row({node.subject, node.governed->record.key(), type_of(node),
                              abbreviate(results.items().back()["description"].text(), kLongestDescription)});
    }
  }
  const std::size_t shown = results.items().size();
  return {Value::object({{"query", text}, {"total", total}, {"results", std::move(results)}}),
          total == 0
              ? "Nothing matches.\n"
              : table + (shown < total ? fmt::format("\n{} of {} matches; --limit shows more.\n", shown, total) : "")};
}

}  // namespace coremodels
