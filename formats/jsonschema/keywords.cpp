#include "formats/jsonschema/keywords.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/suggestions.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::jsonschema {
namespace {

const std::vector<std::string>& type_names() {
  static const std::vector<std::string> names{"string", "integer", "number", "boolean", "object", "array", "null"};
  return names;
}

bool is_type_name(const Value& value) {
  return value.is_string() && std::count(type_names().begin(), type_names().end(), value.text()) > 0;
}

bool is_names(const Value& value) { return value.is_array() && std::ranges::all_of(value.items(), &Value::is_string); }

// Each of these returns the value at fault, if any.
const Value* unless(bool is_right, const Value& value) { return is_right ? nullptr : &value; }

const Value* fault_in_items(const Value& list, bool (*is_right)(const Value&)) {
  const auto wrong = std::find_if_not(list.items().begin(), list.items().end(), is_right);
  return wrong != list.items().end() ? &*wrong : unless(!list.items().empty(), list);
}

const Value* fault_in_members(const Value& object, bool (*is_right)(const Value&)) {
  for (const Member& member : object.members()) {
    if (!is_right(member.value)) return &member.value;
  }
  return unless(object.is_object(), object);
}

const Value* fault_in(const Value& value, Holds holds, bool lenient) {
  switch (holds) {
    case Holds::Anything: return nullptr;
    case Holds::Text: return unless(value.is_string(), value);
    case Holds::Flag: return unless(value.is_boolean(), value);
    case Holds::Number: return unless(value.is_number(), value);
    case Holds::Bound: return unless(value.is_number() || value.is_boolean(), value);
    case Holds::Count:
      return unless(value.is_number() && Number(value.text()).is_integer() && !Number(value.text()).is_negative(),
                    value);
    case Holds::List: return unless(value.is_array(), value);
    case Holds::Names: return unless(is_names(value), value);
    case Holds::NamesByName: return fault_in_members(value, is_names);
    case Holds::TypeNames: return is_type_name(value) ? nullptr : fault_in_items(value, is_type_name);
    case Holds::Schema: return unless(is_schema(value), value);
    case Holds::Schemas: return fault_in_items(value, is_schema);
    case Holds::SchemaOrSchemas:
      return is_schema(value) || (value.is_array() && value.items().empty()) ? nullptr
                                                                             : fault_in_items(value, is_schema);
    case Holds::SchemasByName:  // one odd property must not hide the others
      return lenient ? unless(value.is_object(), value) : fault_in_members(value, is_schema);
    case Holds::SchemasOrNamesByName: break;
  }
  return fault_in_members(value, [](const Value& entry) { return is_schema(entry) || is_names(entry); });
}

std::string complaint(const Keyword& keyword, const Value& fault) {
  constexpr std::array kExpected{"anything",
                                 "a string",
                                 "true or false",
                                 "a number",
                                 "a number",
                                 "a whole number of 0 or more",
                                 "an array",
                                 "an array of property names",
                                 "an object of arrays of property names",
                                 "string, integer, number, boolean, object, array or null, or a list of these",
                                 "a schema (an object or a boolean)",
                                 "a non-empty array of schemas",
                                 "a schema or an array of schemas",
                                 "an object of schemas",
                                 "an object of schemas or arrays of property names"};
  return fmt::format("'{}' takes {}, not {}.{}", keyword.name, kExpected.at(static_cast<std::size_t>(keyword.holds)),
                     abbreviate(compact_json(fault), 40),
                     keyword.holds == Holds::TypeNames ? did_you_mean(fault.text(), type_names()) : "");
}

}  // namespace

bool is_schema(const Value& value) { return value.is_object() || value.is_boolean(); }

Keywords::Keywords(const Value& schema, Draft draft, bool lenient, Facts& flaws) : schema_(&schema) {
  for (const Member& member : schema.members()) {
    const Keyword* keyword = find_keyword(member.key);
    if (lenient && member.value.is_null() && member.key != "const") continue;
    const Value* fault = keyword != nullptr ? fault_in(member.value, keyword->holds, lenient) : nullptr;
    if (fault == nullptr) {
      unread_.push_back(&member);
    } else if (keyword->since > draft) {  // in its own draft this is just an unknown key
      flaws.emplace_back(Feature::NativeNote, member.value, member.where, member.key);
    } else if (!validates(keyword) && (lenient || !is_definitions_keyword(member.key))) {
      flaws.emplace_back(Feature::Unread, member.value, member.where, member.key).explanation =
          complaint(*keyword, *fault) + " It is passed over.";
    } else if (lenient) {
      flaws.emplace_back(member.key == "type" ? Feature::Unresolved : Feature::NativeConstraint, member.value,
                         member.where, member.key);
    } else {
      throw InputError(fault->where, complaint(*keyword, *fault));
    }
  }
}

const Value* Keywords::peek(std::string_view name) const {
  const auto found = std::ranges::find_if(unread_, [&](const Member* m) { return m->key == name; });
  return found != unread_.end() ? &(*found)->value : nullptr;
}

const Member* Keywords::take(std::string_view name) {
  const auto found = std::ranges::find_if(unread_, [&](const Member* m) { return m->key == name; });
  if (found == unread_.end()) return nullptr;
  const Member* member = *found;
  unread_.erase(found);
  return member;
}

const Member* Keywords::take_verbatim(std::string_view name) {
  const Member* member = take(name);
  if (member != nullptr) remember(*member);
  return member;
}

std::vector<const Member*> Keywords::take_rest() { return std::exchange(unread_, {}); }

Keywords Keywords::split_off_assertions() {
  const auto asserts = [](const Member* member) {
    return member->key != "$ref" && validates(find_keyword(member->key));
  };
  Keywords assertions = *this;
  std::erase_if(assertions.unread_, std::not_fn(asserts));
  std::erase_if(unread_, asserts);
  return assertions;
}

void Keywords::remember(const Member& member) { remembered_.push_back(&member); }

Value Keywords::spelling() const {
  Value keys = Value::object();
  for (const Member& member : schema_->members()) {
    const bool is_remembered = std::find(remembered_.begin(), remembered_.end(), &member) != remembered_.end();
    keys.add(member.key, is_remembered ? member.value : Value());
  }
  return keys;
}

}  // namespace coremodels::jsonschema
