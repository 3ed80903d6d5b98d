#include "core/graph/edge_rows.hpp"

#include <array>

#include "core/text/json.hpp"

namespace coremodels {
namespace {

// By ColumnEdge::Kind. The first two hold the fields that each field feeds, and the others a list of fields.
constexpr std::array kKeys{"value", "copy", "filter", "mention", "missing"};

}  // namespace

Row row_of(const Edge& edge) {
  Value value = Value::object();
  if (!edge.evidence.empty()) value.add("evidence", edge.evidence);
  if (!edge.owner.empty()) value.add("owner", edge.owner);
  if (edge.is_traced()) value.add("traced", true);
  for (const ColumnEdge& column : edge.columns()) {
    Value& list = value.slot(kKeys.at(static_cast<std::size_t>(column.kind)));
    if (!column.gives_value()) {
      list.push(column.from);
      continue;
    }
    if (list.members().empty() || list.members().back().key != column.from) list.add(column.from, {});
    list.edit_members().back().value.push(column.to);
  }
  return {"", "", edge.to, "lineage", edge.from, "", compact_json(value)};
}

Edge edge_of(const Row& row) {
  if (row.value == "{}") return {row.part, row.dataset};
  const Value value = parse_stored_json(row.value);
  std::vector<ColumnEdge> columns;
  for (std::size_t at = 0; at < kKeys.size(); ++at) {
    const auto kind = static_cast<ColumnEdge::Kind>(at);
    for (const Value& from : value[kKeys.at(at)].items()) columns.push_back({kind, from.text()});
    for (const Member& from : value[kKeys.at(at)].members()) {
      for (const Value& to : from.value.items()) columns.push_back({kind, from.key, to.text()});
    }
  }
  const bool is_traced = value["traced"].is_true();
  return {row.part, row.dataset, value["evidence"].text(),
          is_traced || !columns.empty() ? make_trace(std::move(columns), is_traced) : nullptr, value["owner"].text()};
}

}  // namespace coremodels
