// Elements as attributes, and shapes as their ranges.
#include <fmt/core.h>

#include "core/model/facts/keys.hpp"
#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "core/transform/accounting.hpp"
#include "formats/linkml/builtins.hpp"
#include "formats/linkml/layout.hpp"
#include "formats/linkml/values.hpp"
#include "formats/linkml/writer.hpp"

namespace coremodels::linkml {
namespace {

bool may_be_null(const Shape& shape) { return shape.nullable && !shape.is(Shape::Kind::Any); }

// In the order in which authors give them; any other key follows.
void sort_keys(Value& slot) {
  constexpr auto kOrder = std::to_array<std::string_view>({"alias",
                                                           "title",
                                                           "description",
                                                           "slot_uri",
                                                           "identifier",
                                                           "key",
                                                           "range",
                                                           "any_of",
                                                           "exactly_one_of",
                                                           "required",
                                                           "multivalued",
                                                           "inlined",
                                                           "inlined_as_list",
                                                           "minimum_cardinality",
                                                           "maximum_cardinality",
                                                           "minimum_value",
                                                           "maximum_value",
                                                           "pattern",
                                                           "all_of",
                                                           "none_of",
                                                           "ifabsent"});
  const auto rank = [&](const Member& member) { return std::find(kOrder.begin(), kOrder.end(), member.key); };
  std::ranges::stable_sort(slot.edit_members(), [&](const Member& a, const Member& b) { return rank(a) < rank(b); });
}

}  // namespace

Value Writer::write_slot(TypeId record, const Element& element) {
  const std::string& name = names_.attribute(record, element.name);
  tally_.keep_named(element, element.name, name, element.invented);
  Value body = Value::object();
  if (name != element.name && !element.invented && !element.name.empty()) body.add("alias", element.name);
  write_metadata(element.facts, "slot_uri", body);
  // The loader would make a CURIE of the alias, and fail on its second colon.
  if (body["alias"].text().find(':') != std::string::npos && body.find("slot_uri") == nullptr) {
    body.add("slot_uri", fmt::format("{}:{}", iris_.default_prefix(), semantic::escape_local_name(name)));
  }
  const Element* identifier = inheritance_.identifier(record);
  const bool identifies = identifier != nullptr && identifier->name == element.name;
  if (identifies) body.add("identifier", true);
  if (identifies || !write_reference(record, element, body)) {
    write_shape(element.shape, {nested_type_name(schema_.types[record].name, element.name)}, body);
  }
  write_uniqueness(element.shape, tally_, body);
  if (identifies || (element.required && !may_be_null(element.shape))) {
    body.add("required", true);
  } else if (schema_.tells_absent_from_null && !element.invented) {
    tally_.note(element, Cause::AbsentAsNull, "LinkML does not tell an absent value from null.");
  }
  write_default(element, body);
  sort_keys(body);
  return body;
}

void Writer::write_default(const Element& element, Value& body) {
  const Fact* given = find(element.facts, Feature::Default);
  if (given == nullptr) return;
  const bool is_empty =
      given->value.is_null() || (element.shape.is_container() && compact_json(given->value).size() == 2);
  // A slot that is left out has no value, or none of its many.
  if (is_empty && body.find("required") == nullptr) return tally_.keep(*given);
  const Shape& plain = schema_.resolved(element.shape);
  const std::string enum_name = schema_.taxonomy_of(plain) != nullptr ? names_.of(plain.target) : "";
  if (std::optional<std::string> expression = ifabsent_for(schema_, plain, given->value, enum_name)) {
    body.add("ifabsent", std::move(*expression));
    tally_.keep(*given);
  }
}

const Fact* Writer::foreign_key(TypeId record, const Element& element) {
  const auto [entry, is_new] = foreign_keys_.try_emplace(record);
  for (std::size_t at = 0; is_new && at < schema_.types[record].facts.size(); ++at) {
    const Fact& key = schema_.types[record].facts[at];
    if (key.feature != Feature::ForeignKey || key_parts(key).size() != 1 || key.shapes.empty()) continue;
    const Element* identifier =
        schema_.record_of(key.shapes.front()) ? inheritance_.identifier(ForeignKey(key).target()) : nullptr;
    if (identifier != nullptr && ForeignKey(key).to().texts() == std::vector{identifier->name}) {
      entry->second.try_emplace(key_parts(key).front().text(), &key);
    }
  }
  const auto found = entry->second.find(element.name);
  return found != entry->second.end() ? found->second : nullptr;
}

// A foreign key to an identifier is a class range that is not inlined.
bool Writer::write_reference(TypeId record, const Element& element, Value& body) {
  const Fact* key = foreign_key(record, element);
  if (key == nullptr) return false;
  const TypeId target = ForeignKey(*key).target();
  const bool is_list = element.shape.is(Shape::Kind::List);
  const Shape& value = is_list ? element.shape.item() : element.shape;
  const Shape& identifier = inheritance_.identifier(target)->shape;
  const Shape& held = schema_.resolved(value);
  const Shape& wanted = schema_.resolved(identifier);
  if (held.kind != wanted.kind || held.target != wanted.target) return false;

  tally_.keep_all(*key);
  tally_.keep(element.shape);
  tally_.keep(value);
  body.add("range", names_.of(target));
  if (held.scalar != wanted.scalar)
    account_for_scalar(held, wanted.scalar, "the identifier of " + names_.of(target), tally_);
  const auto is_shared = [&](const Fact& fact) {
    const Fact* same = find(identifier.facts, fact.feature, fact.key);
    return same != nullptr && canonical_json(same->value) == canonical_json(fact.value);
  };
  for (const Fact& fact : value.facts) {
    if (is_shared(fact) && fact.feature != Feature::Untyped) tally_.keep(fact);
  }
  if (for_layout_ || !std::ranges::all_of(value.facts, is_shared)) {
    write_value_constraints(schema_, value, tally_, body);
  }
  if (is_list) write_cardinalities(element.shape, tally_, body);
  return true;
}

void Writer::write_shape(const Shape& shape, const Place& place, Value& body) {
  const DepthGuard guard(depth_, shape.where);
  tally_.keep(shape);
  if (place.is_item && may_be_null(shape)) {
    tally_.note(shape, Cause::TypeNarrowed, "One of the many values of a slot cannot be null.");
  }
  if (shape.is(Shape::Kind::Map)) {
    write_map(shape, place, body);
  } else if (shape.is(Shape::Kind::List)) {
    write_shape(shape.item(), {place.name, true}, body);
    if (body["inlined"].is_true() && find(shape.facts, Feature::NativeConstraint, kDictionary) == nullptr) {
      body.slot("inlined_as_list") = true;
    }
  } else {
    write_value(shape, place, body);
  }
  if (shape.is_container()) write_cardinalities(shape, tally_, body);
  write_metadata(shape.facts, "", body);
}

void Writer::write_value(const Shape& shape, const Place& place, Value& body) {
  if (shape.is(Shape::Kind::Scalar)) {
    body.add("range", scalar_type(shape));
  } else if (shape.is(Shape::Kind::Reference)) {
    body.add("range", names_.of(shape.target));
    if (schema_.record_of(shape) != nullptr) body.add("inlined", true);
  } else {
    body.add("range", any_class());
  }
  if (shape.is(Shape::Kind::Never)) tally_.note(shape, Cause::TypeWidened, "LinkML has no type for null alone.");
  if (shape.is(Shape::Kind::Union)) write_union(shape, place, body);
  write_value_constraints(schema_, shape, tally_, body);
}

void Writer::write_union(const Shape& shape, const Place& place, Value& body) {
  Value branches = Value::array();
  bool holds_objects = false;
  for (const Shape& member : shape.members) {
    Value branch = Value::object();
    write_shape(member, {place.name}, branch);
    holds_objects |= branch["inlined"].is_true();
    branches.push(std::move(branch));
  }
  const Fact* exclusive = find(shape.facts, Feature::Exclusive);
  for (const Fact& fact : shape.facts) {
    if (fact.feature == Feature::Exclusive) tally_.keep(fact);
  }
  body.add(exclusive != nullptr ? "exactly_one_of" : "any_of", std::move(branches));
  if (holds_objects) body.add("inlined", true);
}

// LinkML's "simple dict": objects of a key and one value, which data spells as a plain mapping.
void Writer::write_map(const Shape& shape, const Place& place, Value& body) {
  const std::string name = names_.claim(place.name + "Entry");
  Value key = Value::object({{"key", true}});
  write_shape(shape.members.front(), {name}, key);
  Value value = Value::object();
  write_shape(shape.item(), {name}, value);
  write_uniqueness(shape.item(), tally_, value);
  if (!may_be_null(shape.item())) value.add("required", true);
  value.slot("annotations").add("simple_dict_value", true);
  const Value attributes = Value::object({{"key", std::move(key)}, {"value", std::move(value)}});
  helper_classes_.push_back({name, Value::object({{"attributes", attributes}})});
  body.add("range", name);
  body.add("inlined", true);
}

std::string Writer::scalar_type(const Shape& shape) {
  ScalarType type = nearest_type(shape, style_);
  if (type.expressed != nullptr) tally_.keep(*type.expressed);
  account_for_scalar(shape, type.holds, type.name, tally_);
  if (type.definition.is_null()) return type.name;
  if (type.holds.precision > 0 && type.holds.scale > 0) {
    tally_.note(shape, Cause::TypeWidened,
                fmt::format("LinkML does not hold {} to {} decimal places.", describe(type.holds), type.holds.scale));
  }
  const auto [entry, is_new] = helper_names_.try_emplace(type.name);
  if (is_new) {
    if (type.definition.find("uri") != nullptr) iris_.use("xsd");
    entry->second = names_.claim(type.name);
    helper_types_.push_back({entry->second, std::move(type.definition)});
  }
  return entry->second;
}

std::string Writer::any_class() {
  const auto [entry, is_new] = helper_names_.try_emplace("Any");
  if (is_new) {
    entry->second = names_.claim("Any");
    helper_classes_.push_back({entry->second, Value::object({{"class_uri", "linkml:Any"}})});
  }
  return entry->second;
}

}  // namespace coremodels::linkml
