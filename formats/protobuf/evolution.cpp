// The changes that break generated code or encoded data: the default rules of `buf breaking`, under their names there.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/audit/evolution.hpp"
#include "core/text/strings.hpp"
#include "formats/protobuf/declarations.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/protobuf/reserved.hpp"

namespace coremodels::protobuf {
namespace {

using Kind = Change::Kind;

std::string declared_by(const Facts& facts) {
  const Fact* what = find(facts, Feature::Spelling, kDeclares);
  return what != nullptr ? what->value.text() : "";
}

// What the change is to: the key of a note, or else the kind of declaration.
std::string topic_of(const Change& change) {
  const Fact* fact = change.fact.before != nullptr ? change.fact.before : change.fact.after;
  if (fact != nullptr && fact->feature == Feature::NativeNote)
    return fact->key.starts_with(kFileOption) ? kFileOption : fact->key;
  if (change.feature == Feature::Reserved) return "reserved";
  if (change.element.before != nullptr && !declared_by(change.element.before->facts).empty()) return "extension";
  const Type* type = change.type.before;
  if (type == nullptr) return "message";
  return type->is(Type::Kind::Taxonomy)     ? "enum"
         : declared_by(type->facts).empty() ? "message"
                                            : declared_by(type->facts);
}

bool loses_one(const Change& change) { return change.fact.before != nullptr; }
bool replaces_one(const Change& change) { return change.fact.before != nullptr && change.fact.after != nullptr; }
bool sets_it(const Change& change) { return change.fact.after != nullptr; }
bool is_no_plain_string_again(const Change& change) {
  return change.text.before != "STRING_PIECE" || change.fact.after != nullptr;
}
bool keeps_its_oneof(const Change& change) {
  return change.element.before == nullptr || change.element.before->choice == change.element.after->choice;
}
bool reuses_a_number(const Change& change) {
  return find(change.element.after->facts, Feature::Spelling, kReuses) != nullptr;
}

bool keeps_its_type(const Change& change) {
  const auto last_word = [](const std::string& text) { return text.substr(text.rfind(' ') + 1); };
  const auto& [before, after] = change.text;
  return last_word(before) == last_word(after) && !(before.starts_with("map") && after.starts_with("map"));
}

bool loses_a_reservation(const Change& change) {
  Versions<Reserved> reserved;
  if (change.fact.before != nullptr) reserved.before.add_all({*change.fact.before});
  if (change.fact.after != nullptr) reserved.after.add_all({*change.fact.after});
  const auto& [was, now] = reserved;
  return !std::includes(now.names.begin(), now.names.end(), was.names.begin(), was.names.end()) ||
         std::any_of(was.ranges.begin(), was.ranges.end(),
                     [&now = now](const auto& range) { return !now.covers(range.second, range.first); });
}

// Whether each number of the enum is still there, so that the value was only renamed.
bool keeps_its_numbers(const Change& change) {
  std::set<std::optional<std::int64_t>> numbers;
  for (const Term& term : change.type.after->terms) numbers.insert(number_in(term.facts));
  return std::all_of(change.type.before->terms.begin(), change.type.before->terms.end(),
                     [&](const Term& term) { return numbers.contains(number_in(term.facts)); });
}

struct Weight {
  Kind kind;
  std::string_view topic;  // empty for any
  std::string_view rule;
  std::string_view advice = "Existing clients depend on it; restore it.";
  bool (*applies)(const Change&) = nullptr;
  std::optional<Kind> reported_as{};
};

constexpr std::string_view kDeprecate = "Code that uses it no longer compiles. Keep it, and mark it deprecated.";
constexpr std::string_view kKeepNumber = "The number is what the data holds; restore it.";
constexpr std::string_view kNewField = "Add a field with a new number instead.";
constexpr std::string_view kPresence = "Generated code differs with and without presence; restore the label.";
constexpr std::string_view kRestore = "Old data may hold what was reserved; restore the reservation.";
constexpr Kind kDefinition = Kind::DefinitionChanged;

// The first that fits counts. Any other change is no error.
constexpr auto kWeights = std::to_array<Weight>({
    {.kind = Kind::DatasetRemoved, .topic = "message", .rule = "MESSAGE_NO_DELETE", .advice = kDeprecate},
    {.kind = Kind::DatasetRemoved, .topic = "enum", .rule = "ENUM_NO_DELETE", .advice = kDeprecate},
    {.kind = Kind::DatasetRemoved,
     .topic = "service",
     .rule = "SERVICE_NO_DELETE",
     .advice = kDeprecate,
     .reported_as = kDefinition},
    {.kind = Kind::DatasetRemoved, .topic = kPackage, .rule = "FILE_SAME_PACKAGE", .reported_as = kDefinition},
    {.kind = Kind::FieldRemoved,
     .topic = "service",
     .rule = "RPC_NO_DELETE",
     .advice = kDeprecate,
     .reported_as = kDefinition},
    {.kind = Kind::FieldRemoved,
     .topic = "extension",
     .rule = "EXTENSION_NO_DELETE",
     .advice = kDeprecate,
     .reported_as = kDefinition},
    {.kind = Kind::FieldRemoved, .topic = "", .rule = "FIELD_NO_DELETE", .advice = kDeprecate},
    {.kind = Kind::FieldRenamed,
     .topic = "",
     .rule = "FIELD_SAME_NAME",
     .advice = "Generated code and JSON have the name; restore it."},
    {.kind = Kind::FieldAdded,
     .topic = "",
     .rule = "FIELD_SAME_NAME",
     .advice = "A new field needs a new number.",
     .applies = reuses_a_number,
     .reported_as = Kind::NumberChanged},
    {.kind = Kind::NumberChanged, .topic = "enum", .rule = "ENUM_VALUE_NO_DELETE", .advice = kKeepNumber},
    {.kind = Kind::NumberChanged, .topic = "", .rule = "FIELD_NO_DELETE", .advice = kKeepNumber},
    {.kind = Kind::EnumNarrowed,
     .topic = "enum",
     .rule = "ENUM_VALUE_SAME_NAME",
     .advice = kDeprecate,
     .applies = keeps_its_numbers},
    {.kind = Kind::EnumNarrowed, .topic = "", .rule = "ENUM_VALUE_NO_DELETE", .advice = kDeprecate},
    {.kind = Kind::TypeChanged,
     .topic = "",
     .rule = "FIELD_SAME_CARDINALITY",
     .advice = kNewField,
     .applies = keeps_its_type},
    {.kind = Kind::TypeChanged, .topic = "", .rule = "FIELD_SAME_TYPE", .advice = kNewField},
    {.kind = Kind::NowOptional, .topic = "", .rule = "FIELD_SAME_CARDINALITY", .advice = kPresence},
    {.kind = Kind::NowRequired, .topic = "", .rule = "FIELD_SAME_CARDINALITY", .advice = kPresence},
    {.kind = kDefinition,
     .topic = "reserved",
     .rule = "RESERVED_MESSAGE_NO_DELETE",
     .advice = kRestore,
     .applies = loses_a_reservation},
    {.kind = Kind::NoteChanged, .topic = kPackage, .rule = "FILE_SAME_PACKAGE"},
    {.kind = Kind::NoteChanged, .topic = kFullName, .rule = "FILE_SAME_PACKAGE"},
    {.kind = Kind::NoteChanged, .topic = kFileOption, .rule = "FILE_SAME_", .applies = replaces_one},
    {.kind = Kind::NoteChanged, .topic = kOneof, .rule = "ONEOF_NO_DELETE", .applies = loses_one},
    {.kind = Kind::NoteChanged, .topic = kOneofMember, .rule = "FIELD_SAME_ONEOF"},
    {.kind = Kind::NoteChanged,
     .topic = kNoAccessor,
     .rule = "MESSAGE_NO_REMOVE_STANDARD_DESCRIPTOR_ACCESSOR",
     .applies = sets_it},
    {.kind = Kind::NoteChanged, .topic = "json_name", .rule = "FIELD_SAME_JSON_NAME"},
    {.kind = Kind::NoteChanged, .topic = "jstype", .rule = "FIELD_SAME_JSTYPE"},
    {.kind = Kind::NoteChanged,
     .topic = "ctype",
     .rule = "FIELD_SAME_CPP_STRING_TYPE",
     .applies = is_no_plain_string_again},
    {.kind = Kind::NoteChanged, .topic = "request type", .rule = "RPC_SAME_REQUEST_TYPE"},
    {.kind = Kind::NoteChanged, .topic = "response type", .rule = "RPC_SAME_RESPONSE_TYPE"},
    {.kind = Kind::NoteChanged, .topic = "request", .rule = "RPC_SAME_CLIENT_STREAMING"},
    {.kind = Kind::NoteChanged, .topic = "response", .rule = "RPC_SAME_SERVER_STREAMING"},
    {.kind = Kind::NoteChanged, .topic = "idempotency_level", .rule = "RPC_SAME_IDEMPOTENCY_LEVEL"},
});

// What only follows from another change, or from how the declarations were spelled out.
bool is_incidental(const Change& change, const std::string& topic) {
  const bool is_of_presence = change.kind == Kind::NowOptional || change.kind == Kind::NowRequired;
  return (is_of_presence && !keeps_its_oneof(change)) || (topic == kFileOption && !replaces_one(change)) ||
         (topic == "reserved" && !loses_a_reservation(change)) ||
         (change.kind == Kind::DatasetAdded && declared_by(change.type.after->facts) == kPackage);
}

std::string rule_of(const Weight& weight, const Change& change) {
  if (weight.topic == kFileOption)
    return std::string(weight.rule) + upper_case(change.fact.before->key.substr(weight.topic.size()));
  const bool is_of_enum = change.type.before != nullptr && change.type.before->is(Type::Kind::Taxonomy);
  return std::string(weight.topic == "reserved" && is_of_enum ? "RESERVED_ENUM_NO_DELETE" : weight.rule);
}

// Generated code breaks whoever reads and whoever writes, so the mode makes no difference.
std::optional<Severity> weigh(Change& change, Compatibility /*mode*/, Severity usual) {
  const std::string topic = topic_of(change);
  if (is_incidental(change, topic)) return std::nullopt;
  const auto* weight = std::find_if(kWeights.begin(), kWeights.end(), [&](const Weight& row) {
    return row.kind == change.kind && is_one_of(row.topic, {"", topic}) &&
           (row.applies == nullptr || row.applies(change));
  });
  if (change.kind == Kind::NoteChanged)
    change.what = (change.fact.before != nullptr ? change.fact.before : change.fact.after)->key;
  if (change.what.empty() && change.kind == Kind::NoteChanged) change.what = describe(change.feature).noun;
  if (weight == kWeights.end()) {
    if (change.kind == Kind::FieldAdded) return Severity::Info;
    return change.kind == Kind::NotCompared ? usual : std::max(usual, Severity::Warning);
  }
  change.detail = trim(fmt::format("{} {} ({})", change.detail, weight->advice, rule_of(*weight, change)));
  if (change.kind == Kind::FieldAdded) {
    change.what = fmt::format("number {}", number_in(change.element.after->facts).value_or(0));
    change.text = {find(change.element.after->facts, Feature::Spelling, kReuses)->value.text(),
                   "that of this new field"};
  } else if (weight->reported_as) {
    change.what = change.kind == Kind::FieldRemoved && topic == "service" ? "RPC" : topic;
    change.text = {"declared", ""};
  }
  change.kind = weight->reported_as.value_or(change.kind == Kind::NoteChanged ? kDefinition : change.kind);
  return Severity::Error;
}

// A field that keeps its number and its type was renamed.
std::vector<std::string> keys_of(const Element& field) {
  const std::optional<std::int64_t> number = number_in(field.facts);
  const Fact* type = find(field.facts, Feature::NativeType);
  return number && type != nullptr ? std::vector{fmt::format("{} {}", *number, type->value.text())}
                                   : std::vector<std::string>();
}

}  // namespace

const Evolution kEvolution{
    .pairing = {.is_nominal = true, .keys_of = keys_of},
    .normalise = spell_out_declarations,
    .weigh = weigh,
    .has_json_data = false,
};

}  // namespace coremodels::protobuf
