#include "cli/mcp/entities/estate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/mcp/schemas.hpp"
#include "cli/operations/intake.hpp"
#include "cli/operations/nodes.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels::mcp {
namespace {

using namespace schema;

std::vector<EstateRecord> estates_in(const Project& project, const Origin& origin) {
  std::vector<EstateRecord> estates = project.estates();
  std::erase_if(estates, [&](const EstateRecord& estate) {
    return estate.vendor != origin.connector.name || (!origin.estate_name.empty() && estate.name != origin.estate_name);
  });
  if (!estates.empty()) return estates;
  throw InputError(fmt::format("The estate {}{}{} has not been imported into the project '{}'.", origin.connector.name,
                               origin.estate_name.empty() ? "" : ":", origin.estate_name, project.identity().name));
}

void for_each_estate(const Origin& origin, const std::function<void(Nodes&)>& visit) {
  Project project(origin.graph, Store::Access::Read);
  for (const EstateRecord& estate : estates_in(project, origin)) {
    Nodes nodes(project, estate.key());
    visit(nodes);
  }
}

void for_each_dataset(const Origin& origin, bool is_detailed, const RecordVisitor& visit) {
  for_each_estate(origin, [&](Nodes& nodes) {
    Value record;  // a dataset's fields come after it
    nodes.for_each([&](const Nodes::Found& node) {
      if (node.element == nullptr) {
        if (!record.is_null()) visit(std::move(record));
        record = to_json(node, nodes);
        record.add("fieldCount", node.governed->estate.type_of(node.dataset).elements.size());
        if (const Fact* key = find(*node.facts, Feature::PrimaryKey)) record.add("primaryKey", key->value);
      } else if (is_detailed) {
        Value field = to_json(node, nodes);
        for (const char* repeated : {"kind", "estate"}) field.erase(repeated);
        record.slot("fields").push(std::move(field));
      }
    });
    if (!record.is_null()) visit(std::move(record));
  });
}

void for_each_field(const Origin& origin, bool /*is_detailed*/, const RecordVisitor& visit) {
  for_each_estate(origin, [&](Nodes& nodes) {
    nodes.for_each([&](const Nodes::Found& node) {
      if (node.element == nullptr) return;
      Value record = to_json(node, nodes);
      record.add("dataset", node.governed->estate.type_of(node.dataset).path);
      record.add("nullable", node.element->shape.nullable);
      visit(std::move(record));
    });
  });
}

void for_each_relation(const Origin& origin, bool /*is_detailed*/, const RecordVisitor& visit) {
  Project project(origin.graph, Store::Access::Read);
  for (const EstateRecord& estate : estates_in(project, origin)) {
    const auto add = [&](const char* relation, const std::string& from, const std::string& to,
                         const std::string& to_estate) {
      visit(Value::object({{"id", node_id({project.identity().name, estate.key(), from, to_estate, to})},
                           {"relation", relation},
                           {"from", from},
                           {"to", to},
                           {"estate", estate.key()},
                           {"toEstate", to_estate}}));
    };
    StoredEstate stored = project.open(estate);
    for (const Edge& edge : stored.lineage()) add("lineage", edge.from, edge.to, estate.key());
    for (const Link& link : stored.links()) add("sameAs", link.dataset, link.other_dataset, link.other_estate);
  }
}

void for_each_finding(const Origin& origin, bool /*is_detailed*/, const RecordVisitor& visit) {
  for (const EstateRecord& estate : estates_of(origin)) {
    Value verdict = last_verdict(origin, estate).json;
    for (Value& finding : verdict.slot("findings").edit_items()) {
      finding.add(
          "id", node_id({estate.key(), finding["code"].text(), finding["subject"].text(), finding["message"].text()}));
      finding.add("estate", estate.key());
      visit(std::move(finding));
    }
  }
}

std::vector<Member> without(std::vector<Member> properties, std::initializer_list<std::string_view> keys) {
  std::erase_if(properties, [&](const Member& property) { return is_one_of(property.key, keys); });
  return properties;
}

}  // namespace

const std::vector<EstateEntity>& estate_entities() {
  static const std::vector<EstateEntity> entities{
      {"datasets",
       "The governed streams, tables, models, DAGs or types. Their `fields` come with `get`, or when named.",
       object(joined(without(node(), {"required"}), {{"fieldCount", count()},
                                                     {"primaryKey", texts()},
                                                     {"fields", list(object(without(node(), {"kind", "estate"})))}})),
       for_each_dataset, true, "fields"},
      {"fields", "The governed fields of all datasets, nested ones too.",
       object(joined(node(), {{"dataset", text("The subject of its dataset.")}, {"nullable", boolean()}})),
       for_each_field},
      {"lineage", "Edges from an upstream dataset to the one that it feeds, and sameAs links to other estates.",
       object({{"id", text()},
               {"relation", one_of({"lineage", "sameAs"}, {})},
               {"from", text()},
               {"to", text()},
               {"estate", text()},
               {"toEstate", text()}}),
       for_each_relation},
      {"findings", "What an audit finds in the last recorded artifacts, or else the last imported. Errors come first.",
       object(joined(finding(), {{"id", text()}, {"estate", text()}})), for_each_finding, true},
  };
  return entities;
}

std::vector<EstateRecord> estates_of(const Origin& origin) {
  return estates_in(Project(origin.graph, Store::Access::Read), origin);
}

Report last_verdict(const Origin& origin, const EstateRecord& estate) {
  const std::vector<Configuration::Estate>& listed = origin.configuration.estates;
  const bool is_listed_by_name = std::ranges::any_of(listed, [&](const auto& one) { return one.name == estate.key(); });
  const std::string mode =
      origin.configuration.estate_named(is_listed_by_name ? estate.key() : estate.vendor, true).mode;
  return reaudit_estate(origin.graph, {.estate = EstateName(estate.key()), .mode = compatibility_named(mode)},
                        {{.policy = origin.configuration.policy}})
      .commit();
}

}  // namespace coremodels::mcp
