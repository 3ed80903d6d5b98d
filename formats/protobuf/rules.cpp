#include "formats/protobuf/rules.hpp"

#include <algorithm>
#include <array>

#include "core/text/strings.hpp"

namespace coremodels::protobuf {
namespace {

constexpr const char* kRules = "buf.yaml";

struct Group {
  std::string_view categories;
  std::string_view rules;
};

constexpr auto kGroups = std::to_array<Group>({
    {"FILE", "EXTENSION_NO_DELETE SERVICE_NO_DELETE"},
    {"FILE CSR", "ENUM_NO_DELETE FILE_NO_DELETE MESSAGE_NO_DELETE"},
    {"FILE PACKAGE",
     "ENUM_SAME_TYPE FIELD_SAME_CARDINALITY FIELD_SAME_CPP_STRING_TYPE FIELD_SAME_JAVA_UTF8_VALIDATION "
     "FIELD_SAME_JSTYPE FIELD_SAME_UTF8_VALIDATION RPC_NO_DELETE FILE_SAME_CC_ENABLE_ARENAS "
     "FILE_SAME_CC_GENERIC_SERVICES FILE_SAME_CSHARP_NAMESPACE FILE_SAME_GO_PACKAGE FILE_SAME_JAVA_GENERIC_SERVICES "
     "FILE_SAME_JAVA_MULTIPLE_FILES FILE_SAME_JAVA_OUTER_CLASSNAME FILE_SAME_JAVA_PACKAGE FILE_SAME_OBJC_CLASS_PREFIX "
     "FILE_SAME_OPTIMIZE_FOR FILE_SAME_PHP_CLASS_PREFIX FILE_SAME_PHP_METADATA_NAMESPACE FILE_SAME_PHP_NAMESPACE "
     "FILE_SAME_PY_GENERIC_SERVICES FILE_SAME_RUBY_PACKAGE FILE_SAME_SWIFT_PREFIX"},
    {"FILE PACKAGE CSR",
     "ENUM_VALUE_NO_DELETE EXTENSION_MESSAGE_NO_DELETE FIELD_NO_DELETE FIELD_SAME_TYPE FILE_SAME_SYNTAX "
     "MESSAGE_NO_REMOVE_STANDARD_DESCRIPTOR_ACCESSOR ONEOF_NO_DELETE"},
    {"FILE PACKAGE WIRE_JSON CSR",
     "ENUM_SAME_JSON_FORMAT ENUM_VALUE_SAME_NAME FIELD_SAME_JSON_NAME FIELD_SAME_NAME MESSAGE_SAME_JSON_FORMAT"},
    {"FILE PACKAGE WIRE_JSON WIRE CSR",
     "FIELD_SAME_DEFAULT FIELD_SAME_ONEOF FILE_SAME_PACKAGE MESSAGE_SAME_REQUIRED_FIELDS RESERVED_ENUM_NO_DELETE "
     "RESERVED_MESSAGE_NO_DELETE RPC_SAME_CLIENT_STREAMING RPC_SAME_IDEMPOTENCY_LEVEL RPC_SAME_REQUEST_TYPE "
     "RPC_SAME_RESPONSE_TYPE RPC_SAME_SERVER_STREAMING"},
    {"PACKAGE",
     "PACKAGE_ENUM_NO_DELETE PACKAGE_EXTENSION_NO_DELETE PACKAGE_MESSAGE_NO_DELETE PACKAGE_NO_DELETE "
     "PACKAGE_SERVICE_NO_DELETE"},
    {"WIRE_JSON CSR",
     "ENUM_VALUE_NO_DELETE_UNLESS_NAME_RESERVED FIELD_NO_DELETE_UNLESS_NAME_RESERVED "
     "FIELD_WIRE_JSON_COMPATIBLE_CARDINALITY FIELD_WIRE_JSON_COMPATIBLE_TYPE"},
    {"WIRE_JSON WIRE CSR", "ENUM_VALUE_NO_DELETE_UNLESS_NUMBER_RESERVED FIELD_NO_DELETE_UNLESS_NUMBER_RESERVED"},
    {"WIRE", "FIELD_WIRE_COMPATIBLE_CARDINALITY FIELD_WIRE_COMPATIBLE_TYPE"},
    // Deprecated names stand for the rules that replace them, as a category does.
    {"FIELD_SAME_LABEL",
     "FIELD_SAME_CARDINALITY FIELD_WIRE_COMPATIBLE_CARDINALITY FIELD_WIRE_JSON_COMPATIBLE_CARDINALITY"},
    {"FIELD_SAME_CTYPE", "FIELD_SAME_CPP_STRING_TYPE"},
    {"FILE_SAME_JAVA_STRING_CHECK_UTF8", "FIELD_SAME_JAVA_UTF8_VALIDATION"},
    {"FILE_SAME_PHP_GENERIC_SERVICES MESSAGE_SAME_MESSAGE_SET_WIRE_FORMAT", ""},
});

bool lists(std::string_view words, std::string_view word) {
  return !word.empty() && (" " + std::string(words) + " ").find(" " + std::string(word) + " ") != std::string::npos;
}

bool covers(const std::vector<std::string>& names, std::string_view rule) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    return name == rule || std::ranges::any_of(kGroups, [&](const Group& group) {
             return lists(group.categories, name) && lists(group.rules, rule);
           });
  });
}

}  // namespace

Rules Rules::among(const Facts& facts) {
  const Fact* kept = find(facts, Feature::Spelling, kRules);
  if (kept == nullptr) return {};
  const Value& rules = kept->value;
  return {rules["use"].texts(), rules["except"].texts(), rules["ignored"].is_true(), rules["v1"].is_true()};
}

bool Rules::is_kept_in(const Fact& fact) { return fact.feature == Feature::Spelling && fact.key == kRules; }

bool Rules::knows(std::string_view name) {
  return std::ranges::any_of(
      kGroups, [&](const Group& group) { return lists(group.categories, name) || lists(group.rules, name); });
}

Fact Rules::to_fact() const {
  Value rules = Value::object(
      {{"use", Value::strings(use)}, {"except", Value::strings(except)}, {"ignored", is_ignored}, {"v1", is_v1}});
  rules.share();
  return {Feature::Spelling, std::move(rules), Span{}, kRules};
}

bool Rules::has(std::string_view rule) const {
  if (is_v1 && is_one_of(rule, {"FIELD_SAME_DEFAULT", "EXTENSION_NO_DELETE", "PACKAGE_EXTENSION_NO_DELETE"}))
    return false;
  return !is_ignored && covers(use, rule) && !covers(except, rule);
}

}  // namespace coremodels::protobuf
