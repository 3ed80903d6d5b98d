// Writes what a property or an item holds: its type, options, closed set of values, and what is nested in it.
#include <fmt/core.h>

#include <algorithm>

#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "core/transform/accounting.hpp"
#include "core/transform/lowering/families.hpp"
#include "formats/odcs/vocabulary.hpp"
#include "formats/odcs/writer.hpp"

namespace coremodels::odcs {
namespace {

// Whether `implied`, which is what the type's keys read back as, has this fact.
bool is_among(const Fact& fact, const Facts& implied) {
  const Fact* same = find(implied, fact.feature, fact.key);
  return same != nullptr && canonical_json(same->value) == canonical_json(fact.value);
}

bool is_tighter(const Fact& fact, const Fact& other) {
  const bool is_least = fact.feature == Feature::Minimum || fact.feature == Feature::ExclusiveMinimum ||
                        fact.feature == Feature::MinLength || fact.feature == Feature::MinItems ||
                        fact.feature == Feature::MinEntries;
  const auto order = Number(fact.value.text()) <=> Number(other.value.text());
  return is_least ? std::is_gt(order) : std::is_lt(order);
}

// An option has one place. The tightest bound takes it, and so carries the others.
const Fact* take_option(const Option& option, const std::vector<const Fact*>& facts, Tally& tally) {
  const Fact* chosen = nullptr;
  for (const Fact* fact : facts) {
    if (fact->feature != option.feature || !is_legal(option, fact->value)) continue;
    const bool is_ordered = fact->value.is_number() && option.feature != Feature::MultipleOf;
    if (chosen != nullptr && !is_ordered && canonical_json(chosen->value) != canonical_json(fact->value)) continue;
    if (chosen == nullptr || (is_ordered && is_tighter(*fact, *chosen))) chosen = fact;
    tally.keep(*fact);
  }
  return chosen;
}

Value take_required_names(const std::vector<const Fact*>& facts, Tally& tally) {
  Value names;
  std::unordered_set<std::string_view> seen;
  for (const Fact* fact : facts) {
    if (fact->feature != Feature::RequiredNames) continue;
    tally.keep(*fact);
    for (const Value& name : fact->value.items()) {
      if (seen.insert(name.text()).second) names.push(name);
    }
  }
  return names;
}

// Files also say `int` and `varchar`, and the schema of 3.2 has no `vector` yet.
bool has_logical_type(std::string_view name, bool is_3_2) {
  return is_one_of(name,
                   {"", "string", "date", "timestamp", "time", "number", "integer", "object", "array", "boolean"}) ||
         (is_3_2 && name == "map");
}

// The one logical type that holds each branch of a union, if there is one.
TypeKeys keys_for_union(const Schema& schema, const Shape& shape) {
  const auto all_are = [&](lowering::Family family) {
    return std::ranges::all_of(shape.members,
                               [&](const Shape& branch) { return lowering::family_of(schema, branch) == family; });
  };
  if (all_are(lowering::Family::Text)) return {.logical = "string"};
  if (all_are(lowering::Family::Number)) return {.logical = "number"};
  return all_are(lowering::Family::List) ? TypeKeys{.logical = "array"} : TypeKeys{.physical = "JSON"};
}

}  // namespace

Writer::Site Writer::enter(const Shape& shape) {
  Site site{shape};
  tally_.keep(shape);
  if (is_native_) site.spelled = recall(schema_, shape);
  if (site.spelled && changes_version_ && !has_logical_type(site.spelled->logical, is_3_2_)) site.spelled.reset();
  if (!shape.is(Shape::Kind::Reference)) return site;
  const Type& type = schema_.types[shape.target];
  if (inlining_ ? !inlining_->enter(shape, tally_) : !shape.defines_target) return site;
  site.target = &type;
  tally_.keep(type);
  const Fact* label = find(type.facts, Feature::Label);
  if (label != nullptr && label->value.is_text(type.name)) tally_.keep(*label);
  return site;
}

// A column's own type, where a reader of the contract makes the same of it.
std::optional<TypeKeys> Writer::keys_of_column(const Site& site) {
  const Shape& shape = site.shape;
  if (site.column_type.empty() || shape.is(Shape::Kind::Map) || schema_.record_of(shape) != nullptr)
    return std::nullopt;
  TypeKeys keys = schema_.is_plain(shape)
                      ? keys_for(shape, *dialect_)
                      : TypeKeys{.logical = shape.is(Shape::Kind::List) ? "array" : "", .dialect = dialect_};
  keys.physical = site.column_type;
  const Shape read = shape_of(keys, {});
  const bool is_same = schema_.taxonomy_of(shape) != nullptr ? read.is(Primitive::String)
                                                             : read.kind == shape.kind && read.scalar == shape.scalar;
  if (!is_same || (has(read.facts, Feature::NativeType) && !has(shape.facts, Feature::NativeType))) return std::nullopt;
  return keys;
}

TypeKeys Writer::type_keys_for(const Site& site) {
  const Shape& shape = site.shape;
  if (std::optional<TypeKeys> own = keys_of_column(site)) return std::move(*own);
  switch (shape.kind) {
    case Shape::Kind::Any: return {.physical = "JSON"};
    case Shape::Kind::List: return {.logical = "array"};
    case Shape::Kind::Map: return map_keys_for(shape);
    case Shape::Kind::Reference:
      if (schema_.taxonomy_of(shape) != nullptr) return keys_for(shape);
      // A record that is not written here is named, as a database names a column's composite type.
      return {.logical = "object", .physical = site.target != nullptr ? "" : names_[shape.target]};
    case Shape::Kind::Scalar: {
      if (const Fact* untyped = shape.is(Primitive::String) ? find(shape.facts, Feature::Untyped) : nullptr) {
        tally_.keep(*untyped);
        return {};
      }
      TypeKeys keys = keys_for(shape, *dialect_);
      account_for_scalar(shape, shape_of(keys, {}).scalar, keys.format.empty() ? keys.logical : keys.format, tally_);
      return keys;
    }
    default: break;
  }
  TypeKeys keys = keys_for_union(schema_, shape);
  if (shape.members.empty()) keys = {.physical = "JSON"};
  walk(shape, [this](const Shape& inner) { tally_.keep(inner); });
  tally_.note(shape, Cause::TypeApproximated,
              fmt::format("ODCS has no type for {}, so it is written as {}.", abbreviate(schema_.describe(shape), 80),
                          keys.logical.empty() ? keys.physical : keys.logical));
  return keys;
}

bool Writer::is_list_of_entries(const Shape& map) const { return !is_3_2_ && schema_.reaches_record(map); }

TypeKeys Writer::map_keys_for(const Shape& map) {
  if (lowering::is_unconstrained(map.item()) && map.members.front().is(Primitive::String)) {
    tally_.keep(map.item());
    return {.logical = "object"};
  }
  if (is_3_2_) return {.logical = "map"};
  if (!is_list_of_entries(map)) return {.logical = "object", .physical = take_physical_name(map)};
  tally_.note(map, Cause::Reshaped, "ODCS 3.1 has no maps, so this is an array of objects with a 'key' and a 'value'.");
  return {.logical = "array"};
}

// For what only a physical type can describe. What that does not say is left for the ledger.
std::string Writer::take_physical_name(const Shape& shape) {
  if (shape.is_container()) {
    tally_.keep(shape);
    return fmt::format("{}{}>", shape.is(Shape::Kind::List) ? "ARRAY<" : "MAP<TEXT, ",
                       take_physical_name(shape.item()));
  }
  if (shape.is(Shape::Kind::Any)) tally_.keep(shape);
  if (!shape.is(Shape::Kind::Scalar)) return schema_.taxonomy_of(shape) != nullptr ? "TEXT" : "JSON";
  std::string name = sql::standard_name(shape);
  const Shape implied = shape_of({.physical = name}, {});
  account_for_scalar(shape, implied.scalar, name, tally_);
  for (const Fact& fact : shape.facts) {
    if (is_among(fact, implied.facts)) tally_.keep(fact);
  }
  if (shape.nullable)
    tally_.note(shape, Cause::TypeApproximated, "A physical type does not say that a value may be null.");
  return name;
}

std::string Writer::take_logical_type(const Shape& shape) {
  const bool is_scalar = shape.is(Shape::Kind::Scalar) || schema_.taxonomy_of(shape) != nullptr;
  std::string logical = is_scalar ? keys_for(shape).logical : shape.is(Shape::Kind::List) ? "array" : "object";
  if (shape.is(Shape::Kind::Any) || has(shape.facts, Feature::Untyped)) {
    tally_.note(shape, Cause::TypeApproximated,
                fmt::format("ODCS 3.2 needs a logical type, so this is written as {}.", logical));
  }
  return logical;
}

void Writer::fill_type(const Site& site, keyed::Writer& out) {
  TypeKeys type = site.spelled ? *site.spelled : type_keys_for(site);
  if (const Fact* column = site.spelled ? nullptr : find(site.shape.facts, Feature::NativeType, sql::kNativeKey)) {
    type.physical = column->value.text();
    tally_.keep(*column);
  }
  // The schema of 3.2 takes a property with no logical type for a map.
  if (type.logical.empty() && is_3_2_ && (!is_native_ || changes_version_))
    type.logical = take_logical_type(site.shape);
  if (!type.logical.empty()) out.put("logicalType", type.logical);
  if (!type.physical.empty()) out.put("physicalType", type.physical);
  if (type.precision > 0) out.state(statement("digits"));
  fill_options(site, type, out);
  fill_values(site, out);
}

void Writer::fill_options(const Site& site, const TypeKeys& type, keyed::Writer& out) {
  const Shape& shape = site.shape;
  keyed::Writer options(shape.facts, is_native_, tally_, std::string(kOptionsPrefix));
  if (!type.format.empty()) options.put("format", type.format);
  if (type.timezone) options.put("timezone", *type.timezone);
  if (type.format.empty() && type.logical == "string") options.put_fact("format", find(shape.facts, Feature::Format));

  const Facts implied = shape_of(type, {}).facts;
  std::vector<const Fact*> wanted;
  for (const Fact& fact : shape.facts) {
    const bool is_implied = is_among(fact, implied);
    const bool is_rule = fact.feature == Feature::Pattern && !out.state(statement("pattern", fact.value));
    if (is_implied || is_rule) tally_.keep(fact);
    const bool is_left_implied = is_implied && is_native_ && !options.source_has("maxLength");
    // The options count characters, and the model the octets of bytes.
    if (!is_rule && !is_left_implied && (is_native_ || !shape.is(Primitive::Bytes))) wanted.push_back(&fact);
  }
  for (std::size_t at = 0; site.target != nullptr && at < site.target->facts.size(); ++at) {
    wanted.push_back(&site.target->facts[at]);
  }
  const Domain domain = domain_of(type.logical.empty() && is_native_ ? keys_for(shape).logical : type.logical);
  for (const Option& option : kOptionTable) {
    const Fact* fact = describe(option.feature).domain == domain ? take_option(option, wanted, tally_) : nullptr;
    if (fact != nullptr) options.put(option.key, fact->value);
  }
  if (domain == Domain::Object) options.put("required", take_required_names(wanted, tally_));
  out.put(kOptions, finish(options));
}

void Writer::fill_values(const Site& site, keyed::Writer& out) {
  const Type* taxonomy = site.target != nullptr && site.target->is(Type::Kind::Taxonomy) ? site.target : nullptr;
  const Fact* allowed = taxonomy == nullptr ? find(site.shape.facts, Feature::AllowedValues) : nullptr;
  if (taxonomy == nullptr && allowed == nullptr) return;
  Value values = Value::array();
  if (allowed != nullptr) {
    values = allowed->value;
    tally_.keep(*allowed);
  }
  for (std::size_t at = 0; taxonomy != nullptr && at < taxonomy->terms.size(); ++at) {
    values.push(taxonomy->terms[at].name);
    tally_.keep(taxonomy->terms[at]);
  }
  if (!out.state(statement("values", values))) return;

  const std::vector<Value>& items = values.items();
  const bool are_plain = !items.empty() && std::ranges::none_of(items, [](const Value& value) {
    return value.is_array() || value.is_object();
  });
  const bool has_enum_key = is_3_2_ || (out.source_has("enum") && !changes_version_);
  if (!has_enum_key || !are_plain) return out.push("quality", strict_rule("invalidValues", "validValues", values));
  std::unordered_set<std::string> seen;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (!seen.insert(canonical_json(items[at])).second) continue;
    const Facts none;
    const Facts& facts = taxonomy != nullptr ? taxonomy->terms[at].facts : none;
    keyed::Writer entry(facts, false, tally_);
    entry.hold_place_for("value");
    entry.put("value", items[at]);
    entry.put_fact("label", find(facts, Feature::Label));
    entry.put_fact("description", find(facts, Feature::Description));
    fill_annotations(facts, entry, false);
    if (out.state(statement("value", items[at]))) out.push("enum", entry.finish());
  }
}

void Writer::fill_nested(const Site& site, keyed::Writer& out) {
  const Shape& shape = site.shape;
  const DepthGuard guard(depth_, shape.where);
  if (site.target != nullptr && site.target->is(Type::Kind::Record)) {
    // The keys of a named record are on its own object, where they cannot be taken for those of this one.
    return fill_properties(*site.target, site.target->anonymous ? take_property_keys(*site.target) : PropertyKeys{},
                           out);
  }
  if (!shape.is_container()) return;
  const bool is_list = shape.is(Shape::Kind::List);
  if (site.spelled && !has(shape.item().facts, Feature::Spelling)) {
    for (const Shape& member : shape.members) tally_.keep_all(member);  // the physical type says it
  } else if (is_list && lowering::is_unconstrained(shape.item()) && shape.item().facts.empty()) {
    tally_.keep(shape.item());
  } else if (is_list) {
    out.put("items", write_item(shape.item()));
  } else if (site.spelled || out.written("logicalType").is_text("map")) {
    out.put("map", Value::object({{"key", write_map_key(shape.members.front())}, {"value", write_item(shape.item())}}));
  } else if (is_list_of_entries(shape)) {
    Value entry = Value::object({{"logicalType", "object"}, {"required", true}});
    entry.slot("properties").push(write_item(shape.members.front(), "key"));
    entry.slot("properties").push(write_item(shape.item(), "value"));
    out.put("items", std::move(entry));
  }
}

Value Writer::write_map_key(const Shape& key) {
  const Fact* own = is_native_ ? find(key.facts, Feature::NativeType, "key") : nullptr;
  if (own == nullptr) return write_item(key);
  tally_.keep_all(key);
  return own->value;
}

}  // namespace coremodels::odcs
