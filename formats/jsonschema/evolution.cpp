// What a keyword that is not JSON Schema's own may mean to the gate.
#include <algorithm>
#include <array>

#include "core/audit/evolution.hpp"
#include "core/text/strings.hpp"
#include "formats/jsonschema/jsonschema.hpp"
#include "formats/jsonschema/source_json.hpp"
#include "formats/jsonschema/vocabulary.hpp"

namespace coremodels::jsonschema {
namespace {

bool mentions_any(const std::string& name, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

// A validator passes over a keyword that it does not know, but another tool of the team's may be held to it.
Bearing bearing_of_keyword(const Fact& fact) {
  const std::string name = lower_case(fact.key);
  const bool is_prose = is_one_of(name, {"id", "$id", "$anchor", "self", "source"}) ||
                        mentions_any(name, {"description", "comment", "doc", "example", "title", "label", "summary",
                                            "message", "markdown", "snippet", "order", "version"});
  if (is_prose) return Bearing::None;
  if (find_keyword(fact.key) != nullptr || name.starts_with("content") || name.starts_with("deprecat"))
    return Bearing::Definition;
  const bool may_define_data = !name.starts_with("x-") || holds_a_schema(fact.value) ||
                               mentions_any(name, {"nullable", "kubernetes", "valid", "required", "enum", "pattern",
                                                   "constraint", "discriminator"});
  return may_define_data ? Bearing::Unknown : Bearing::Definition;
}

Bearing bearing_of(const Fact& fact) {
  if (fact.feature == Feature::NativeNote) return bearing_of_keyword(fact);
  if (fact.feature == Feature::Unread && find_keyword(fact.key) != nullptr) return Bearing::None;  // malformed prose
  // A published draft never changes.
  const bool is_missing =
      fact.feature == Feature::Unresolved && !draft_named(fact.value.text().substr(0, fact.value.text().find('#')));
  return is_missing ? Bearing::Missing : usual_bearing(fact);
}

}  // namespace

bool holds_a_schema(const Value& value) {
  return std::any_of(value.items().begin(), value.items().end(), holds_a_schema) ||
         std::any_of(value.members().begin(), value.members().end(), [](const Member& member) {
           const bool names_a_type =
               member.key == "type" &&
               is_one_of(member.value.text(), {"string", "integer", "number", "boolean", "array", "object"});
           return names_a_type || is_one_of(member.key, {"$ref", "properties"}) || holds_a_schema(member.value);
         });
}

const Evolution kEvolution{.bearing_of = bearing_of, .translate = translate};

}  // namespace coremodels::jsonschema
