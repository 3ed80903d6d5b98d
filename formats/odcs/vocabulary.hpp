#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/model/schema.hpp"

// What the reader and the writer of ODCS agree on.
namespace coremodels::odcs {

constexpr std::string_view kApiVersion = "apiVersion";  // also the key of its Spelling fact
constexpr std::string_view kOptions = "logicalTypeOptions";
constexpr std::string_view kOptionsPrefix = "logicalTypeOptions.";
// The type of the authoritative definitions that are mappings.
constexpr std::string_view kOntology = "ontology";
// The contract's custom property that says whose physical types it has, where it names no server.
constexpr std::string_view kSqlDialect = "sqlDialect";

struct Option {
  std::string_view key;
  Feature feature;
  Value::Kind kind = Value::Kind::Number;
};

inline constexpr auto kOptionTable = std::to_array<Option>({
    {"minimum", Feature::Minimum},
    {"exclusiveMinimum", Feature::ExclusiveMinimum},
    {"maximum", Feature::Maximum},
    {"exclusiveMaximum", Feature::ExclusiveMaximum},
    {"multipleOf", Feature::MultipleOf},
    {"minLength", Feature::MinLength},
    {"maxLength", Feature::MaxLength},
    {"pattern", Feature::Pattern, Value::Kind::String},
    {"minItems", Feature::MinItems},
    {"maxItems", Feature::MaxItems},
    {"uniqueItems", Feature::UniqueItems, Value::Kind::Boolean},
    {"minProperties", Feature::MinEntries},
    {"maxProperties", Feature::MaxEntries},
});

// The options of a logical type are those that test these values; `All` where there are none in the table.
Domain domain_of(std::string_view logical_type);
// Whether ODCS's own schema takes this value for the option.
bool is_legal(const Option& option, const Value& value);

// Annotations that ODCS has no key for, and that travel as custom properties.
struct CustomProperty {
  std::string_view name;
  Feature feature;
  Value::Kind kind;  // Null: any
};

inline constexpr auto kCustomProperties = std::to_array<CustomProperty>({
    {"default", Feature::Default, Value::Kind::Null},
    {"deprecated", Feature::Deprecated, Value::Kind::Boolean},
    {"aliases", Feature::Aliases, Value::Kind::Array},
    {"comment", Feature::Comment, Value::Kind::String},
});

// What an entry of a list says, as one text: see `keyed::Writer::state`.
std::string statement(std::string_view subject, const Value& content = {});
std::string statement_of(const Schema& schema, const Type& owner, const Fact& foreign_key);

// The keys of a quality rule such as `mustBe` and `mustBeLessThan`.
bool is_threshold(const Member& member);
std::ptrdiff_t count_thresholds(const Value& rule);

}  // namespace coremodels::odcs
