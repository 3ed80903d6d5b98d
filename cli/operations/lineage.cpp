#include <fmt/core.h>

#include "cli/operations/meaning.hpp"
#include "cli/operations/nodes.hpp"
#include "core/report/markdown.hpp"
#include "core/report/mermaid.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

// Where a walk starts. The far end of an edge, such as an exposure, is no node but may be asked about.
struct Start {
  std::string estate;
  std::string dataset;
  std::string field{};
};

// A dataset whose fields are unknown may still have one that a query names.
std::optional<Start> column_that_is_read(Nodes& nodes, const std::string& subject) {
  for (const auto& [record, estate] : nodes.estates()) {
    for (const Edge& edge : estate.lineage) {
      if (!subject.starts_with(edge.from + ".")) continue;
      const std::string field = subject.substr(edge.from.size() + 1);
      const auto is_it = [&](const ColumnEdge& column) {
        return column.from == field && column.kind < ColumnEdge::Kind::Mention;
      };
      if (std::ranges::any_of(edge.columns(), is_it)) return Start{record.key(), edge.from, field};
    }
  }
  return std::nullopt;
}

Start start_of(Project& project, const Scope& scope, const Network& network, const std::string& subject) {
  std::vector<std::string> estates;
  for (const EstateRecord& record : project.estates()) {
    if (network.knows(record.key(), subject)) estates.push_back(record.key());
  }
  if (estates.size() == 1 && scope.estate.empty()) return {estates.front(), subject};
  Nodes nodes(project, scope.estate);
  if (std::optional<Start> read = column_that_is_read(nodes, subject)) return std::move(*read);
  const Nodes::Found node = nodes.find(subject);
  const std::string& dataset = node.governed->estate.type_of(node.dataset).path;
  return {node.governed->record.key(), dataset, node.element != nullptr ? node.subject.substr(dataset.size() + 1) : ""};
}

struct Arrow {
  auto operator<=>(const Arrow&) const = default;

  std::string from;
  std::string to;
  Step step;
};

std::vector<Arrow> arrows_of(const Edge& edge) {
  std::vector<Arrow> arrows{{edge.from, edge.to, Step::Dataset}};
  for (const ColumnEdge& column : edge.columns()) {
    if (column.gives_value() && column.from != "*")
      arrows.push_back({edge.from + "." + column.from, edge.to + "." + column.to, Step::Value});
    if (column.kind == ColumnEdge::Kind::Filter)
      arrows.push_back({edge.from + "." + column.from, edge.to, Step::Filter});
  }
  std::sort(arrows.begin(), arrows.end());
  arrows.erase(std::unique(arrows.begin(), arrows.end()), arrows.end());
  return arrows;
}

std::string diagram_of(const std::vector<std::pair<std::string, Edge>>& edges) {
  mermaid::Flowchart chart(SIZE_MAX);
  for (const auto& [estate, edge] : edges) {
    for (const Arrow& arrow : arrows_of(edge)) chart.add_arrow({estate, arrow.from}, {estate, arrow.to}, arrow.step);
  }
  return chart.text();
}

}  // namespace

Report trace_lineage(const Scope& scope, const std::string& subject) {
  using enum Network::Direction;
  Project project(scope.graph, Store::Access::Read);
  const Network network = project.network();
  const Start start = start_of(project, scope, network, subject);
  const std::string name = start.field.empty() ? start.dataset : start.dataset + "." + start.field;
  Report report{Value::object({{"subject", name}, {"estate", start.estate}}),
                fmt::format("# Lineage — {}\n", markdown::text(name))};
  mermaid::Flowchart chart(SIZE_MAX);
  for (const Network::Direction direction : {Upstream, Downstream}) {
    const Reach reach = network.walk(start.estate, start.dataset, start.field, direction, SIZE_MAX);
    chart.add(start.estate, name, reach, direction);
    Value list = Value::array();
    std::string table = markdown::table_head({"Steps", "Subject", "Estate", "By"});
    for (const Reached& node : reach.nodes) {
      const char* relation = node.step == Step::SameAs ? "sameAs" : "lineage";
      list.push(Value::object({{"subject", node.subject},
                               {"estate", node.estate},
                               {"distance", node.distance},
                               {"relation", relation},
                               {"kind", name_of(node.step)}}));
      table +=
          markdown::row({std::to_string(node.distance), node.subject, node.estate, std::string(name_of(node.step))});
    }
    report.json.add(direction == Upstream ? "upstream" : "downstream", std::move(list));
    report.markdown += fmt::format("\n## {}\n\n{}", direction == Upstream ? "Upstream" : "Downstream",
                                   reach.nodes.empty() ? "Nothing.\n" : table);
    if (direction == Upstream || reach.owners.empty()) continue;
    const std::vector<std::string> owners(reach.owners.begin(), reach.owners.end());
    report.json.add("owners", Value::strings(owners));
    report.markdown += fmt::format("\nOwners that it reaches: {}.\n", markdown::text(join(owners, ", ")));
  }
  report.in_other_format = [text = chart.text()](const std::string&) { return text; };
  return report;
}

Report list_lineage(const Scope& scope, bool with_markdown) {
  Project project(scope.graph, Store::Access::Read);
  std::vector<std::pair<std::string, Edge>> edges;
  for (const EstateRecord& record :
       scope.estate.empty() ? project.estates() : std::vector{project.find_imported(EstateName(scope.estate))}) {
    for (Edge& edge :
         project.chosen_spaces().empty() ? project.open(record).lineage() : project.load_chosen(record).lineage)
      edges.emplace_back(record.key(), std::move(edge));
  }
  Report report{Value::object({{"edges", Value::array()}}), "# Lineage\n\n"};
  report.markdown += edges.empty() ? "Nothing.\n" : markdown::table_head({"From", "To", "Kind"});
  for (const auto& [estate, edge] : edges) {
    for (Arrow& arrow : arrows_of(edge)) {
      if (with_markdown) report.markdown += markdown::row({arrow.from, arrow.to, std::string(name_of(arrow.step))});
      Value& entry = report.json.slot("edges").edit_items().emplace_back();
      entry.edit_members().reserve(4);
      entry.add("from", std::move(arrow.from));
      entry.add("to", std::move(arrow.to));
      entry.add("kind", name_of(arrow.step));
      if (scope.estate.empty()) entry.add("estate", estate);
    }
  }
  report.in_other_format = [all = std::move(edges)](const std::string&) { return diagram_of(all); };
  return report;
}

}  // namespace coremodels
