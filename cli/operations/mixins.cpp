#include <map>
#include <set>

#include "cli/operations/meaning.hpp"
#include "cli/operations/nodes.hpp"

namespace coremodels {
namespace {

struct Usage {
  std::size_t nodes = 0;
  std::set<std::string> properties;
};

Value mixins_of(Nodes& nodes) {
  std::map<std::string, Usage> by_vendor;
  nodes.for_each([&](const Nodes::Found& node) {
    for (const Fact& fact : *node.facts) {
      if (fact.feature != Feature::Mixin) continue;
      Usage& usage = by_vendor[fact.key];
      ++usage.nodes;
      for (const Member& property : fact.value.members()) usage.properties.insert(property.key);
    }
  });
  Value mixins = Value::array();
  for (const auto& [vendor, usage] : by_vendor) {
    mixins.push(Value::object({{"name", vendor},
                               {"description", "The vendor's own metadata, with the exact native types."},
                               {"nodeCount", usage.nodes},
                               {"properties", Value::strings({usage.properties.begin(), usage.properties.end()})}}));
  }
  return mixins;
}

}  // namespace

Report list_mixins_and_relations(const Scope& scope) {
  Project project(scope.graph, Store::Access::Read);
  Nodes nodes(project, scope.estate);
  std::size_t edges = 0;
  std::size_t links = 0;
  for (const auto& [record, estate] : nodes.estates()) {
    edges += estate.lineage.size();
    links += project.open(record).links().size();
  }
  const auto group = [](const char* name, const char* description, std::size_t count) {
    return Value::object({{"name", name}, {"description", description}, {"relationCount", count}});
  };
  return {Value::object(
      {{"mixins", mixins_of(nodes)},
       {"relationGroups",
        Value::array({group("lineage", "One dataset feeds another, within an estate.", edges),
                      group("sameAs", "Datasets of two estates are one table. Each side has a relation.", links)})}})};
}

}  // namespace coremodels
