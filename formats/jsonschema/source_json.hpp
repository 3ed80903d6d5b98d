#pragma once

#include <optional>
#include <string>

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"

// A JSON Schema takes the JSON that its source really gives: a row with its nulls, a message in ProtoJSON. Those
// spellings are added on the way out, and taken off again when such a schema meets another format.
namespace coremodels::jsonschema {

// source_json.cpp
void spell_as_source(Schema& schema, Tally& tally);
void remember_messages(Schema& schema);  // so that they are still ProtoJSON once the schema's format is forgotten
// translate.cpp
void undo_source_spellings(Schema& schema);
void translate(Schema& schema);  // those, and what the gate alone takes to be the same

// The spellings that the first leaves for the writer.
constexpr const char* kAlsoText = "also text";    // of a number: the pattern of the text that may stand for it
constexpr const char* kOtherName = "other name";  // of an element
constexpr const char* kAlsoNumbers = "numbers";   // of a taxonomy: the schema of the numbers that stand for its values
constexpr const char* kIsMessage = "protojson";   // of a type; of an element, what `kProtoJson` is to say there

// The keyword of a message or enum in ProtoJSON. On a property it has what cannot be told from the rest.
constexpr const char* kProtoJson = "x-protojson";
constexpr const char* kJsonName = "jsonName";
constexpr const char* kExplicitPresence = "explicitPresence";
constexpr const char* kExtensionNames = R"(^\[.+\]$)";

// Of the text that stands for a 64-bit integer, or for a float that is no finite number; else empty.
std::string_view pattern_of_quoted(const Scalar& scalar);
// What a field with no presence holds when it is left out.
std::optional<Value> zero_of(const Schema& schema, const Shape& shape);
// The pattern of just this name.
std::string pattern_of_name(std::string_view name);

constexpr std::string_view kSecondsPattern = R"(^-?[0-9]+(\.[0-9]{1,9})?s$)";
constexpr std::string_view kIntervalPattern =
    R"(^([+-]?[0-9]+ (year|mon|day)s? ?)*([+-]?[0-9]+:[0-9]{2}:[0-9]{2}(\.[0-9]+)?)?$)";
constexpr std::string_view kShortOffsetPattern =
    R"(^[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?[+-][0-9]{2}(:[0-9]{2}){0,2}$)";
// A count follows, and `$`.
constexpr std::string_view kHexPattern = R"(^\\x([0-9a-f]{2}))";

}  // namespace coremodels::jsonschema
