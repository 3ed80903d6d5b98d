#include "connectors/airbyte/mappers.hpp"

#include "connectors/airbyte/airbyte.hpp"
#include "connectors/metadata.hpp"

namespace coremodels::airbyte {
namespace {

constexpr const char* kHashed = "hashedFields";
constexpr const char* kMappers = "mappers";
constexpr const char* kApplied = "mappers_applied";
constexpr const char* kMasked = "masked";

struct Step {
  std::string field;
  std::string lands_as;  // empty if it is dropped
  bool masks = false;
};

std::optional<Step> step_of(const Fact& fact) {
  if (fact.feature != Feature::NativeConstraint) return std::nullopt;
  const std::vector<std::string> path = fact.value["fieldPath"].texts();
  if (fact.key == kHashed && path.size() == 1) return Step{path[0], path[0] + "_hashed", true};
  if (fact.key != kMappers) return std::nullopt;
  const std::string& type = fact.value["type"].text();
  const Value& settings = fact.value["mapperConfiguration"];
  const std::string& target = settings["targetField"].text();
  if (type == "field-renaming") return Step{settings["originalFieldName"].text(), settings["newFieldName"].text()};
  if (type == "field-filtering") return Step{target, ""};
  if (type != "hashing" && type != "encryption") return std::nullopt;
  const Value& suffix = settings["fieldNameSuffix"];
  return Step{target,
              target + (suffix.is_string()  ? suffix.text()
                        : type == "hashing" ? "_hashed"
                                            : "_encrypted"),
              true};
}

void apply(const Step& step, Type& stream) {
  const auto named = [&](const std::string& name) {
    return find_where(stream.elements, [&](const Element& field) { return field.name == name; });
  };
  Element* field = named(step.field);
  if (field == nullptr) return;
  for (Fact& key : stream.facts) {
    if ((key.feature != Feature::PrimaryKey && key.feature != Feature::Cursor) || !key.value.is_array()) continue;
    for (Value& part : key.value.edit_items()) {
      if (part.is_text(step.field) && !step.lands_as.empty()) part = step.lands_as;
    }
  }
  if (step.lands_as.empty() || (step.lands_as != step.field && named(step.lands_as) != nullptr)) {
    stream.elements.erase(stream.elements.begin() + (field - stream.elements.data()));
    return;
  }
  field->name = step.lands_as;
  if (!step.masks) return;
  const bool is_nullable = field->shape.nullable;
  field->shape = Shape::of({}, field->where);
  field->shape.nullable = is_nullable;
  edit_vendor_metadata(field->facts, kVendor).slot(kMasked) = true;
}

}  // namespace

void add_mappers(const Value& settings, Type& stream) {
  for (const char* key : {kHashed, kMappers}) {
    for (Value step : settings[key].items()) {
      step.erase("id");
      stream.facts.emplace_back(Feature::NativeConstraint, std::move(step), stream.where, key);
    }
  }
}

void apply_mappers(Type& stream) {
  std::vector<Step> steps;
  for (const Fact& fact : stream.facts) {
    if (std::optional<Step> step = step_of(fact)) steps.push_back(std::move(*step));
  }
  if (steps.empty() || vendor_metadata(stream.facts, kVendor)[kApplied].is_true()) return;
  for (const Step& step : steps) apply(step, stream);
  edit_vendor_metadata(stream.facts, kVendor).add(kApplied, true);
}

bool is_masked(const Element& field) { return vendor_metadata(field.facts, kVendor)[kMasked].is_true(); }

}  // namespace coremodels::airbyte
