#include "core/transform/plan/plan.hpp"

#include <algorithm>
#include <array>

#include "core/transform/plan/document.hpp"

namespace coremodels {
namespace {

// Users keep plans, so a key is never renamed.
struct Keys {
  const char* kind;
  const char* sources;
  const char* targets;  // null: it has none
  const char* how;
};

constexpr auto kKeys = std::to_array<Keys>({
    {.kind = "TypeMapping", .sources = "sourceTypeId", .targets = "targetTypeId", .how = "targetLabel"},
    {.kind = "ElementMapping", .sources = "sourceElementIds", .targets = "targetElementIds", .how = "transformName"},
    {.kind = "TaxonomyMapping", .sources = "sourceTaxonomyId", .targets = "targetTaxonomyId", .how = "targetTreatment"},
    {.kind = "Drop", .sources = "sourceId", .targets = nullptr, .how = "reason"},
});
constexpr std::array kOrigins{"Inferred", "Explicit", "Ai"};

const Keys& keys_of(Operation::Kind kind) { return kKeys.at(static_cast<std::size_t>(kind)); }

Value to_json(const Operation& operation) {
  const Keys& keys = keys_of(operation.kind);
  const auto ids = [&](const std::vector<std::string>& all) {
    return operation.kind == Operation::Kind::ElementMapping ? Value::strings(all) : Value(all.front());
  };
  Value json;
  json.add("kind", keys.kind);
  json.add("origin", name_of(operation.origin));
  json.add(keys.sources, ids(operation.sources));
  if (keys.targets != nullptr) json.add(keys.targets, ids(operation.targets));
  if (!operation.how.empty()) json.add(keys.how, operation.how);
  return json;
}

Operation read_operation(const Part& part) {
  static const std::vector<std::string> kinds{kKeys[0].kind, kKeys[1].kind, kKeys[2].kind, kKeys[3].kind};
  static const std::vector<std::string> origins(kOrigins.begin(), kOrigins.end());
  Operation operation{static_cast<Operation::Kind>(part.required("kind").choice(kinds))};
  const Keys& keys = keys_of(operation.kind);
  std::vector<std::string> allowed{"kind", "origin", keys.sources, keys.how};
  if (keys.targets != nullptr) allowed.emplace_back(keys.targets);
  part.allow_keys(allowed);

  const Part origin = part.optional("origin");
  operation.origin = origin.value().is_null() ? Origin::Explicit : static_cast<Origin>(origin.choice(origins));
  const auto ids = [&](const char* key) {
    const Part listed = part.required(key);
    return operation.kind == Operation::Kind::ElementMapping ? listed.texts() : std::vector{listed.text()};
  };
  operation.sources = ids(keys.sources);
  if (keys.targets != nullptr) operation.targets = ids(keys.targets);
  operation.how = part.optional(keys.how).text();
  operation.path = part.path();
  operation.where = part.value().where;
  return operation;
}

}  // namespace

std::string_view name_of(Operation::Kind kind) { return keys_of(kind).kind; }

std::string_view name_of(Origin origin) { return kOrigins.at(static_cast<std::size_t>(origin)); }

Value to_json(const Plan& plan) {
  Value json;
  Value& operations = json.slot("operations") = Value::array();
  for (const Operation& operation : plan) operations.push(to_json(operation));
  return json;
}

Plan read_operations(const Value& list) {
  Plan plan;
  for (const Part& part : Part(list, "$.operations").items()) plan.push_back(read_operation(part));
  return plan;
}

void put_in_order(Plan& plan) {
  const auto rank = [](const Operation& operation) {
    return std::max(operation.kind, Operation::Kind::ElementMapping);
  };
  const auto is_before = [&](const Operation& a, const Operation& b) { return rank(a) < rank(b); };
  if (!std::is_sorted(plan.begin(), plan.end(), is_before)) std::ranges::stable_sort(plan, is_before);
}

}  // namespace coremodels
