#include "formats/protobuf/breaks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/model/subjects.hpp"
#include "core/text/strings.hpp"
#include "formats/protobuf/declarations.hpp"
#include "formats/protobuf/features.hpp"
#include "formats/protobuf/names.hpp"
#include "formats/protobuf/reserved.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

using Kind = Change::Kind;
using Members = Versions<Declaration>;

constexpr std::string_view kDeprecate = "Code that uses it no longer compiles. Keep it, and mark it deprecated.";
constexpr std::string_view kKeepNumber = "The number is what the data holds; restore it.";

void add_if(bool holds, std::string_view rule, std::vector<std::string>& rules) {
  if (holds) rules.emplace_back(rule);
}

void tell_as_gone(Change& change, std::string what) {
  change.kind = Kind::DefinitionChanged;
  change.what = std::move(what);
  change.text = {"declared", ""};
}

// A value is no subject of its own.
void tell_of_enum(Change& change, Kind kind, std::string what, Versions<std::string> text) {
  for (std::string* path : {&change.field, &change.uses.path}) {
    std::vector<std::string> parts = split_subject(*path);
    if (!parts.empty()) parts.pop_back();
    *path = join(parts, ".");
  }
  change.kind = kind;
  change.what = std::move(what);
  change.text = std::move(text);
}

Break of_lost_type(Change& change, const std::string& what) {
  if (what == kPackage || what == "service") tell_as_gone(change, what);
  if (what == kPackage) return {{"FILE_NO_DELETE", "PACKAGE_NO_DELETE"}};
  return {{upper_case(what) + "_NO_DELETE", fmt::format("PACKAGE_{}_NO_DELETE", upper_case(what))}, kDeprecate};
}

std::vector<std::string> of_lost_number(const Declaration& was) {
  const std::string rule = was.what == "value" ? "ENUM_VALUE_NO_DELETE" : "FIELD_NO_DELETE";
  std::vector<std::string> rules{rule};
  add_if(!was.has_number_reserved, rule + "_UNLESS_NUMBER_RESERVED", rules);
  add_if(!was.has_name_reserved, rule + "_UNLESS_NAME_RESERVED", rules);
  add_if(was.says_required, "MESSAGE_SAME_REQUIRED_FIELDS", rules);
  return rules;
}

Break of_lost_member(Change& change, const Declaration& was) {
  change.detail.clear();  // a member of another number is no renamed one
  if (was.what == "RPC" || was.what == "extension") {
    tell_as_gone(change, was.what);
    return {was.what == "RPC" ? std::vector<std::string>{"RPC_NO_DELETE"}
                              : std::vector<std::string>{"EXTENSION_NO_DELETE", "PACKAGE_EXTENSION_NO_DELETE"},
            kDeprecate};
  }
  if (was.what == "value") tell_of_enum(change, Kind::EnumNarrowed, "value " + was.slot, {was.name, ""});
  return {of_lost_number(was), kDeprecate};
}

Break of_new_member(Change& change, const Declaration& now) {
  if (now.what == "value") tell_of_enum(change, Kind::EnumWidened, "value " + now.slot, {"", now.name});
  if (now.what != "field") return {};
  change.text.after = option_in(change.element.after->facts, kDeclaredType);
  if (now.label == "required")
    return {{now.says_required ? "MESSAGE_SAME_REQUIRED_FIELDS" : ""}, "Old data no longer parses. Make it optional."};
  if (!now.has_number_reserved) return {};
  change.kind = Kind::NumberChanged;
  change.what = "number " + now.slot;
  change.text = {"reserved", "that of this new field"};
  return {{"RESERVED_MESSAGE_NO_DELETE"}, "A new field needs a new number."};
}

Break of_new_number(Change& change, const Members& members) {
  if (members.before.what == "extension") return {};
  if (members.before.what == "value")
    tell_of_enum(change, change.kind, "number of " + members.before.name, change.text);
  std::vector<std::string> rules = of_lost_number(members.before);
  add_if(members.after.says_required, "MESSAGE_SAME_REQUIRED_FIELDS", rules);
  return {rules, kKeepNumber};
}

// Whether the new kind reads the old one's bytes, and with `as_json` its JSON too.
bool reads(const std::string& was, const std::string& now, bool as_json) {
  const auto are_among = [&](std::initializer_list<std::string_view> kinds) {
    return is_one_of(was, kinds) && is_one_of(now, kinds);
  };
  if (was == now || are_among({"int32", "uint32"}) || are_among({"int64", "uint64"}) ||
      are_among({"fixed32", "sfixed32"}) || are_among({"fixed64", "sfixed64"}))
    return true;
  return !as_json && (are_among({"int32", "uint32", "int64", "uint64", "bool"}) || are_among({"sint32", "sint64"}) ||
                      (was == "string" && now == "bytes"));
}

// A map is a list of messages that are named after it.
std::vector<std::string> of_other_type(const Members& members) {
  const auto& [was, now] = members;
  const bool is_other_entry = (was.label == "map") != (now.label == "map") ||
                              (was.label == "map" && camel_case(was.name, true) != camel_case(now.name, true));
  const bool is_other_name =
      was.type != now.type && is_one_of(now.kind, {"message", "group", "enum"}) && !now.widens_its_enum;
  const auto is_unreadable = [&](bool as_json) {
    return is_other_entry || is_other_name || !reads(members.before.kind, members.after.kind, as_json) ||
           !reads(members.before.key, members.after.key, as_json);
  };
  std::vector<std::string> rules;
  add_if(is_other_entry || was.type != now.type || was.kind != now.kind || was.key != now.key, "FIELD_SAME_TYPE",
         rules);
  add_if(is_unreadable(true), "FIELD_WIRE_JSON_COMPATIBLE_TYPE", rules);
  add_if(is_unreadable(false), "FIELD_WIRE_COMPATIBLE_TYPE", rules);
  return rules;
}

std::optional<Break> of_declared_type(Change& change, const Members& members) {
  const auto& [was, now] = members;
  const auto differ_beyond = [&](std::initializer_list<std::string_view> labels) {
    return !is_one_of(members.before.label, labels) || !is_one_of(members.after.label, labels);
  };
  Break found{of_other_type(members), "Add a field with a new number instead."};
  const bool keeps_type = found.rules.empty();
  const bool is_other_count = was.label != now.label && differ_beyond({"", "optional"});
  add_if(was.label != now.label, "FIELD_SAME_CARDINALITY", found.rules);
  add_if(is_other_count, "FIELD_WIRE_JSON_COMPATIBLE_CARDINALITY", found.rules);
  add_if(is_other_count && differ_beyond({"repeated", "map"}), "FIELD_WIRE_COMPATIBLE_CARDINALITY", found.rules);
  add_if(was.says_required != now.says_required, "MESSAGE_SAME_REQUIRED_FIELDS", found.rules);
  change.kind = Kind::TypeChanged;
  if (keeps_type && !differ_beyond({"", "optional", "required"})) {
    const auto oneof_of = [](const Element* field) { return option_in(field->facts, kOneofMember); };
    if (oneof_of(change.element.before) != oneof_of(change.element.after)) return std::nullopt;
    change.kind = now.label == "optional" || was.label == "required" ? Kind::NowOptional : Kind::NowRequired;
    found.advice = "Generated code differs with the field's presence; restore it.";
  } else if (was.name != now.name && was.what == "field") {
    change.kind = Kind::NumberChanged;
    change.field.replace(change.field.size() - was.name.size(), was.name.size(), now.name);
    change.what = "number " + now.slot;
    change.text = {fmt::format("that of '{}'", was.name), "that of this new field"};
    found.rules.insert(found.rules.begin(), "FIELD_SAME_NAME");
    found.advice = "A new field needs a new number.";
  }
  return found;
}

Break of_declared_name(Change& change, const Members& members) {
  const auto& [was, now] = members;
  if (was.what == "value") {
    const std::vector<std::string> names = split(" " + now.name, ',');
    const bool loses_one = std::ranges::any_of(
        split(" " + was.name, ','), [&](const std::string& name) { return std::ranges::count(names, name) == 0; });
    tell_of_enum(change, loses_one ? Kind::EnumNarrowed : Kind::EnumWidened, "value " + was.slot, change.text);
    return {loses_one ? std::vector<std::string>{"ENUM_VALUE_SAME_NAME"} : std::vector<std::string>{}, kDeprecate};
  }
  Break found{{"FIELD_SAME_NAME"}, "Generated code and JSON have the name; restore it."};
  if (was.what == "extension") {
    change.kind = Kind::DefinitionChanged;
    found.rules.insert(found.rules.begin(), {"EXTENSION_NO_DELETE", "PACKAGE_EXTENSION_NO_DELETE"});
    return found;
  }
  change.kind = Kind::FieldRenamed;
  add_if(was.json_name != now.json_name, "FIELD_SAME_JSON_NAME", found.rules);
  for (const std::string& rule : was.label == "map" ? of_other_type(members) : std::vector<std::string>{})
    found.rules.push_back(rule);
  return found;
}

bool loses_numbers(const Change& change) {
  Versions<Reserved> reserved;
  if (change.fact.before != nullptr) reserved.before.add_all({{Feature::Reserved, change.fact.before->value, {}}});
  if (change.fact.after != nullptr) reserved.after.add_all({{Feature::Reserved, change.fact.after->value, {}}});
  const auto& [was, now] = reserved;
  return !std::includes(now.names.begin(), now.names.end(), was.names.begin(), was.names.end()) ||
         std::any_of(was.ranges.begin(), was.ranges.end(),
                     [&now = now](const auto& range) { return !now.covers(range.second, range.first); });
}

bool holds_for_both(const Change& change, bool (*holds)(const Declaration&)) {
  return holds(Declaration::of(*change.element.before)) && holds(Declaration::of(*change.element.after));
}
bool loses_one(const Change& change) { return change.fact.before != nullptr; }
bool sets_it(const Change& change) { return change.fact.after != nullptr; }
bool replaces_one(const Change& change) { return loses_one(change) && sets_it(change); }
bool have_defaults(const Change& change) {
  return holds_for_both(change, [](const Declaration& field) {
    return !is_one_of(field.label, {"repeated", "map"}) && !is_one_of(field.kind, {"message", "group"});
  });
}
bool are_long(const Change& change) {
  return holds_for_both(change,
                        [](const Declaration& field) { return field.kind.ends_with("64") && field.label != "map"; });
}
bool are_text(const Change& change) {
  return holds_for_both(change, [](const Declaration& field) { return field.kind == "string"; }) ||
         holds_for_both(change, [](const Declaration& field) { return field.key == "string"; });
}
bool is_other_cpp_string(const Change& change) {
  return (change.text.before != "STRING_PIECE" || sets_it(change)) &&
         holds_for_both(change, [](const Declaration& field) {
           return is_one_of(field.kind, {"string", "bytes"}) && field.label != "map";
         });
}

struct NoteRule {
  std::string_view key;
  std::string_view rule;
  bool (*applies)(const Change&) = nullptr;
  std::string_view unset{};
};

constexpr auto kNoteRules = std::to_array<NoteRule>({
    {.key = kPackage, .rule = "FILE_SAME_PACKAGE"},
    {.key = kFullName, .rule = "FILE_SAME_PACKAGE"},
    {.key = kOneof, .rule = "ONEOF_NO_DELETE", .applies = loses_one},
    {.key = kOneofMember, .rule = "FIELD_SAME_ONEOF"},
    {.key = kNoAccessor, .rule = "MESSAGE_NO_REMOVE_STANDARD_DESCRIPTOR_ACCESSOR", .applies = sets_it},
    {.key = kExtensionRanges, .rule = "EXTENSION_MESSAGE_NO_DELETE", .applies = loses_numbers},
    {.key = kEnumType, .rule = "ENUM_SAME_TYPE", .applies = replaces_one},
    {.key = kDefault, .rule = "FIELD_SAME_DEFAULT", .applies = have_defaults, .unset = "zero"},
    {.key = kUtf8, .rule = "FIELD_SAME_UTF8_VALIDATION", .applies = are_text, .unset = "VERIFY"},
    {.key = kJavaUtf8, .rule = "FIELD_SAME_JAVA_UTF8_VALIDATION", .applies = are_text, .unset = "VERIFY"},
    {.key = "json_name", .rule = "FIELD_SAME_JSON_NAME"},
    {.key = "jstype", .rule = "FIELD_SAME_JSTYPE", .applies = are_long},
    {.key = "ctype", .rule = "FIELD_SAME_CPP_STRING_TYPE", .applies = is_other_cpp_string},
    {.key = "request type", .rule = "RPC_SAME_REQUEST_TYPE"},
    {.key = "response type", .rule = "RPC_SAME_RESPONSE_TYPE"},
    {.key = "request", .rule = "RPC_SAME_CLIENT_STREAMING"},
    {.key = "response", .rule = "RPC_SAME_SERVER_STREAMING"},
    {.key = "idempotency_level", .rule = "RPC_SAME_IDEMPOTENCY_LEVEL"},
});

// `what` is the kind of the type that the note is in.
std::optional<Break> of_note(Change& change, const std::string& what) {
  const Fact& fact = *(loses_one(change) ? change.fact.before : change.fact.after);
  if (fact.feature == Feature::Reserved) {
    if (!loses_numbers(change)) return std::nullopt;
    return Break{{fmt::format("RESERVED_{}_NO_DELETE", upper_case(what))},
                 "Old data may hold what was reserved; restore the reservation."};
  }
  if (fact.feature != Feature::NativeNote) return Break{};
  change.what = fact.key;
  const bool is_of_member = change.element.before != nullptr && change.element.after != nullptr;
  if (is_of_member && is_one_of(fact.key, {kDeclaredName, kDeclaredType})) {
    const Members members{Declaration::of(*change.element.before), Declaration::of(*change.element.after)};
    return fact.key == kDeclaredName ? of_declared_name(change, members) : of_declared_type(change, members);
  }
  if (fact.key == kTypeKind) {
    change.kind = Kind::DatasetRemoved;
    return of_lost_type(change, change.text.before);
  }
  Break found;
  if (fact.key.starts_with(kFileOption)) {
    if (!replaces_one(change)) return std::nullopt;
    found.rules = {"FILE_SAME_" + upper_case(fact.key.substr(std::string_view(kFileOption).size()))};
  } else if (fact.key == kJsonFormat) {
    add_if(change.text.before == "ALLOW", upper_case(what) + "_SAME_JSON_FORMAT", found.rules);
  } else if (const NoteRule* row = find_where(kNoteRules, [&](const NoteRule& one) { return one.key == fact.key; })) {
    const bool needs_members = row->rule.starts_with("FIELD_");
    if ((is_of_member || !needs_members) && (row->applies == nullptr || row->applies(change)))
      found.rules = {std::string(row->rule)};
    for (std::string* text : {&change.text.before, &change.text.after}) {
      if (text->empty()) *text = row->unset;
    }
  }
  if (!found.rules.empty()) change.kind = Kind::DefinitionChanged;
  return found;
}

}  // namespace

std::optional<Break> break_of(Change& change, const Type* owner) {
  const auto [was, now] = change.element;
  switch (change.kind) {
    case Kind::DatasetRemoved: return of_lost_type(change, declared_as(*change.type.before));
    case Kind::DatasetAdded: return declared_as(*change.type.after) == kPackage ? std::nullopt : std::optional(Break{});
    case Kind::FieldRemoved: return of_lost_member(change, Declaration::of(*was));
    case Kind::FieldAdded: return of_new_member(change, Declaration::of(*now));
    case Kind::NumberChanged: return of_new_number(change, {Declaration::of(*was), Declaration::of(*now)});
    case Kind::NoteChanged:
    case Kind::DefinitionChanged:
      if (loses_one(change) || sets_it(change)) return of_note(change, owner != nullptr ? declared_as(*owner) : "");
      [[fallthrough]];
    default: return Break{};
  }
}

}  // namespace coremodels::protobuf
