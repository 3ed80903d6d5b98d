// Reads a property's type and its `logicalTypeOptions`.
#include <algorithm>

#include "core/text/strings.hpp"
#include "formats/odcs/reading.hpp"
#include "formats/odcs/vocabulary.hpp"

namespace coremodels::odcs {
namespace {

int custom_number(const Value& properties, std::string_view name) {
  constexpr std::int64_t kMostDigits = 1000;
  for (const Value& entry : properties.items()) {
    const std::int64_t number = entry["value"].integer().value_or(0);
    if (entry["property"].is_text(name) && number > 0 && number <= kMostDigits) return static_cast<int>(number);
  }
  return 0;
}

// The physical type may have given a length too. A bare `CHAR` only implies one, and else the tighter counts.
void read_max_length(keyed::Reader& options, const Value& stated, const TypeKeys& type, Facts& facts) {
  const Fact* physical = find(facts, Feature::MaxLength);
  const bool is_spelled = std::ranges::any_of(type.physical, is_digit);
  if (physical != nullptr && is_spelled && physical->value.integer() < stated.integer()) {
    return options.stands_for("maxLength", physical->value);
  }
  take(facts, Feature::MaxLength);
  options.take_text("maxLength");
  facts.emplace_back(Feature::MaxLength, stated, stated.where);
}

// In 3.0 an exclusive bound is a flag on the inclusive one.
void read_flagged_bound(keyed::Reader& options, std::string_view flag, std::string_view bound, Feature feature,
                        Facts& facts, std::unordered_set<std::string_view>& done) {
  if (!options.peek(flag).is_boolean() || (options.peek(flag).is_true() && !options.peek(bound).is_number())) return;
  done.insert(flag);
  if (!options.take_flag(flag)) return;
  done.insert(bound);
  facts.emplace_back(feature, options.peek(bound), options.peek(bound).where);
  options.stands_for(flag, options.peek(bound));
  options.pass_over(bound);
}

void read_constraints(keyed::Reader& options, const TypeKeys& type, Shape& shape) {
  const Domain domain = domain_of(type.logical.empty() ? keys_for(shape).logical : type.logical);
  Facts& facts = shape.facts;
  std::unordered_set<std::string_view> done;
  read_flagged_bound(options, "exclusiveMinimum", "minimum", Feature::ExclusiveMinimum, facts, done);
  read_flagged_bound(options, "exclusiveMaximum", "maximum", Feature::ExclusiveMaximum, facts, done);
  for (const Option& option : kOptionTable) {
    const Value& given = options.peek(option.key);
    if (given.is_null() || done.contains(option.key)) continue;
    const Value value = option.kind == Value::Kind::Number ? keyed::as_number(given).value_or(given) : given;
    if (describe(option.feature).domain != domain || !is_legal(option, value)) {
      options.leave_as(Feature::NativeConstraint, option.key, facts);  // the bounds of a date, above all
    } else if (option.feature == Feature::MaxLength) {
      read_max_length(options, value, type, facts);
    } else if (!value.is_boolean() || options.take_flag(option.key)) {
      options.take_text(option.key);
      facts.emplace_back(option.feature, value, value.where);
    }
  }
}

void read_format(keyed::Reader& options, const TypeKeys& type, Shape& shape) {
  if (!type.format.empty()) {
    options.take_text("format");
  } else if (type.logical == "string") {
    options.take_text_as(Feature::Format, "format", shape.facts);
  } else if (shape.is(Primitive::Date) && options.peek("format").is_text("yyyy-MM-dd")) {
    options.pass_over("format");
  } else {
    options.leave_as(Feature::NativeConstraint, "format", shape.facts);
  }
}

std::unordered_set<std::string> read_required(keyed::Reader& options, const Value& properties, Facts& facts) {
  const Value* listed = options.take("required", Value::Kind::Array);
  if (listed == nullptr) return {};
  std::unordered_set<std::string> seen;
  for (const Value& property : properties.items()) seen.insert(property["name"].text());
  const std::vector<std::string> names = listed->texts();
  Value undeclared;
  for (const std::string& name : names) {
    if (seen.insert(name).second) undeclared.push(name);
  }
  if (undeclared.is_array()) facts.emplace_back(Feature::RequiredNames, undeclared, listed->where);
  options.stands_for("required", std::move(undeclared));
  return {names.begin(), names.end()};
}

}  // namespace

TypeKeys read_type_keys(keyed::Reader& keys, const sql::Dialect& dialect) {
  TypeKeys type{.dialect = &dialect};
  type.logical = lower_case(trim(keys.take_text("logicalType").value_or("").text()));
  type.physical = keys.take_text("physicalType").value_or("").text();
  const Value& options = keys.peek(kOptions);
  if (names_a_type(type.logical, options["format"].text())) type.format = options["format"].text();
  if (is_one_of(type.logical, {"time", "timestamp"})) type.timezone = keyed::as_flag(options["timezone"]);
  const int precision = custom_number(keys.peek("customProperties"), "precision");
  const int scale = custom_number(keys.peek("customProperties"), "scale");
  if (type.logical == "number" && precision >= scale && precision > 0 && shape_of(type, {}).scalar.bits == 0) {
    type.precision = precision;
    type.scale = scale;
  }
  return type;
}

std::unordered_set<std::string> read_options(keyed::Reader& keys, const TypeKeys& type, Shape& shape) {
  const Value* mapping = keys.take(kOptions, Value::Kind::Object);
  if (mapping == nullptr) return {};
  keyed::Reader options(*mapping, "The options", std::string(kOptionsPrefix));
  read_format(options, type, shape);
  if (type.timezone) options.take_text("timezone");
  if (options.peek("enum").is_array()) options.take("enum", Value::Kind::Array);  // read with the rules
  read_constraints(options, type, shape);
  std::unordered_set<std::string> required;
  if (type.logical == "object") required = read_required(options, keys.peek("properties"), shape.facts);
  options.finish(shape.facts);
  return required;
}

}  // namespace coremodels::odcs
