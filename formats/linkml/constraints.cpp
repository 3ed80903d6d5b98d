#include "formats/linkml/constraints.hpp"

#include "core/text/limits.hpp"
#include "formats/linkml/values.hpp"

namespace coremodels::linkml {
namespace {

void read_bound(Keys& keys, std::string_view key, Feature feature, Facts& facts) {
  const Member* member = keys.peek(key);
  if (std::optional<Value> bound = member != nullptr ? number_of(member->value) : std::nullopt) {
    facts.emplace_back(feature, std::move(*bound), member->where);
    keys.mark_as_modelled(keys.take(key));
  }
}

std::optional<std::int64_t> count_of(const Member* member) {
  const std::optional<Value> number = member != nullptr ? number_of(member->value) : std::nullopt;
  const std::optional<std::int64_t> count = number ? number->integer() : std::nullopt;
  return count >= 0 ? count : std::nullopt;
}

// Each `{name}` that names a setting stands for it.
std::string interpolate(const Value& syntax, const Section& settings) {
  std::string pattern;
  std::string_view rest = syntax.text();
  for (std::size_t close = rest.find('}'); close != std::string_view::npos; close = rest.find('}')) {
    const std::size_t open = rest.rfind('{', close);
    const auto at =
        open != std::string_view::npos ? settings.find(rest.substr(open + 1, close - open - 1)) : std::nullopt;
    pattern += rest.substr(0, at ? open : close + 1);
    if (at)
      pattern +=
          (settings[*at].body().is_object() ? settings[*at].body()["setting_value"] : settings[*at].body()).text();
    if (pattern.size() > kMaxGrowth) refuse_growth(syntax.where);
    rest.remove_prefix(close + 1);
  }
  return pattern.append(rest);
}

void read_structured_pattern(Keys& keys, const Document& document, Facts& facts) {
  const Member* member = keys.peek("structured_pattern");
  if (member == nullptr || !member->value["syntax"].is_string()) return;
  std::string pattern = interpolate(member->value["syntax"], document.settings);
  const bool is_anchored = pattern.starts_with('^') && pattern.ends_with('$');
  if (!is_anchored && !member->value["partial_match"].is_true()) pattern = "^(?:" + pattern + ")$";
  facts.emplace_back(Feature::Pattern, ecma_pattern(pattern), member->where);
  keys.take(member->key);
}

void read_pattern(Keys& keys, const Document& document, Facts& facts) {
  const Member* member = keys.peek("pattern");
  if (member == nullptr || member->value.text().empty()) return read_structured_pattern(keys, document, facts);
  keys.skip({"pattern", "structured_pattern"});  // the one is then the other, filled in
  const std::string& pattern = member->value.text();
  if (const std::optional<Lengths> lengths = lengths_of(pattern)) {
    if (lengths->least > 0) facts.emplace_back(Feature::MinLength, lengths->least, member->where);
    if (lengths->greatest) facts.emplace_back(Feature::MaxLength, *lengths->greatest, member->where);
    return;
  }
  facts.emplace_back(Feature::Pattern, ecma_pattern(pattern), member->where);
  if (python_pattern(facts.back().value.text()) == pattern) keys.mark_as_modelled(member);
}

void read_allowed_numbers(Keys& keys, Facts& facts) {
  const Member* one = keys.peek("equals_number");
  if (const std::optional<Value> number = one != nullptr ? number_of(one->value) : std::nullopt) {
    facts.emplace_back(Feature::AllowedValues, Value::array({*number}), keys.take(one->key)->where);
  }
  const Member* several = keys.peek("any_of");
  if (std::optional<Value> numbers = several != nullptr ? allowed_numbers(several->value) : std::nullopt) {
    facts.emplace_back(Feature::AllowedValues, std::move(*numbers), keys.take(several->key)->where);
  }
}

void read_plain_constraints(Keys& keys, const Document& document, Facts& facts) {
  read_bound(keys, "minimum_value", Feature::Minimum, facts);
  read_bound(keys, "maximum_value", Feature::Maximum, facts);
  read_pattern(keys, document, facts);
  read_allowed_numbers(keys, facts);
}

// Takes the key if `read` understands all of each expression under it.
template <class Read>
void read_expressions(Keys& keys, std::string_view key, Facts& facts, Read read) {
  const Member* member = keys.peek(key);
  if (member == nullptr) return;
  Facts found;
  for (const Value* expression : listed(member->value)) {
    Keys inner(*expression);
    if (!expression->is_object() || !read(inner, found) || !inner.take_rest().empty()) return;
  }
  append(facts, std::move(found));
  keys.take(key);
}

}  // namespace

std::optional<Value> allowed_numbers(const Value& branches) {
  Value numbers;
  for (const Value& branch : branches.items()) {
    std::optional<Value> number = number_of(branch["equals_number"]);
    if (!number || branch.members().size() != 1) return std::nullopt;
    numbers.push(std::move(*number));
  }
  return numbers.is_array() ? std::optional(std::move(numbers)) : std::nullopt;
}

void read_value_constraints(Keys& keys, const Document& document, Shape& shape) {
  read_plain_constraints(keys, document, shape.facts);
  read_expressions(keys, "all_of", shape.facts, [&](Keys& inner, Facts& facts) {
    read_plain_constraints(inner, document, facts);
    return true;
  });
  // To be not at most a number is to be above it.
  read_expressions(keys, "none_of", shape.facts, [](Keys& inner, Facts& facts) {
    const std::size_t before = facts.size();
    read_bound(inner, "maximum_value", Feature::ExclusiveMinimum, facts);
    read_bound(inner, "minimum_value", Feature::ExclusiveMaximum, facts);
    return facts.size() == before + 1;
  });
}

void read_cardinalities(Keys& keys, Shape& container) {
  const bool is_list = container.is(Shape::Kind::List);
  for (const std::string_view key : {"minimum_cardinality", "maximum_cardinality", "exact_cardinality"}) {
    const std::optional<std::int64_t> count = count_of(keys.peek(key));
    if (!count) continue;
    const Span where = keys.take(key)->where;
    if (!key.starts_with("max") && *count > 0) {
      container.facts.emplace_back(is_list ? Feature::MinItems : Feature::MinEntries, *count, where);
    }
    if (!key.starts_with("min")) {
      container.facts.emplace_back(is_list ? Feature::MaxItems : Feature::MaxEntries, *count, where);
    }
  }
  const Member* unique = keys.take("list_elements_unique");
  if (unique != nullptr && unique->value.is_true() && is_list) {
    container.facts.emplace_back(Feature::UniqueItems, true, unique->where);
  }
}

bool read_single_cardinality(Keys& keys) {
  if (count_of(keys.peek("maximum_cardinality")) >= 1) keys.take("maximum_cardinality");
  if (count_of(keys.peek("minimum_cardinality")) == 0) keys.take("minimum_cardinality");
  bool is_required = false;
  for (const std::string_view key : {"minimum_cardinality", "exact_cardinality"}) {
    if (count_of(keys.peek(key)) == 1) is_required = keys.take(key) != nullptr;
  }
  return is_required;
}

}  // namespace coremodels::linkml
