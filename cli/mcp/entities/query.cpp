#include "cli/mcp/entities/query.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <compare>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::mcp {
namespace {

using Test = std::function<bool(const Value&)>;

// Values of two kinds have no order.
std::partial_ordering compare(const Value& a, const Value& b) {
  if (a.kind() != b.kind()) return std::partial_ordering::unordered;
  if (a.is_number()) return Number(a.text()) <=> Number(b.text());
  if (a.is_array() || a.is_object()) return canonical_json(a) <=> canonical_json(b);
  return a.text() <=> b.text();
}

bool holds(const Value& list, const Value& wanted) {
  return std::ranges::any_of(list.items(), [&](const Value& item) { return std::is_eq(compare(item, wanted)); });
}

// `parts` is the pattern, split at each %.
bool is_like(std::string_view text, const std::vector<std::string>& parts) {
  if (parts.size() == 1) return text == parts.front();
  if (!text.starts_with(parts.front())) return false;
  text.remove_prefix(parts.front().size());
  for (std::size_t at = 1; at + 1 < parts.size(); ++at) {
    const std::size_t found = text.find(parts[at]);
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + parts[at].size());
  }
  return text.ends_with(parts.back());
}

Test text_test(const std::string& name, const Value& operand) {
  if (!operand.is_string()) throw InputError(fmt::format("The filter's `{}` takes text.", name));
  std::vector<std::string> parts = split(fold_case_and_accents(operand.text()), name == "like" ? '%' : ' ');
  if (name == "like")
    return [parts](const Value& value) {
      return value.is_string() && is_like(fold_case_and_accents(value.text()), parts);
    };
  std::erase(parts, "");
  return [parts, needs_all = name == "fuzzy"](const Value& value) {
    const std::string text = fold_case_and_accents(value.text());
    const auto occurs = [&](const std::string& word) { return text.find(word) != std::string::npos; };
    return value.is_string() && (needs_all ? std::ranges::all_of(parts, occurs) : std::ranges::any_of(parts, occurs));
  };
}

Test value_test(const std::string& name, const Value& operand) {
  if (is_one_of(name, {"like", "fuzzy", "keyword"})) return text_test(name, operand);
  if (name == "contains") return [operand](const Value& value) { return holds(value, operand); };
  if (name == "in") {
    if (!operand.is_array()) throw InputError("The filter's `in` takes a list of values.");
    return [operand](const Value& value) { return holds(operand, value); };
  }
  const auto verdict = name == "gt"    ? std::is_gt
                       : name == "gte" ? std::is_gteq
                       : name == "lt"  ? std::is_lt
                       : name == "lte" ? std::is_lteq
                                       : std::is_eq;
  return [operand, verdict](const Value& value) { return verdict(compare(value, operand)); };
}

Test all_of(std::vector<Test> tests) {
  return [all = std::move(tests)](const Value& value) {
    return std::ranges::all_of(all, [&](const Test& test) { return test(value); });
  };
}

Test negated(Test test) {
  return [inner = std::move(test)](const Value& value) { return !inner(value); };
}

Test for_some_item(Test test) {
  return [inner = std::move(test)](const Value& list) { return std::ranges::any_of(list.items(), inner); };
}

// What is absent is null.
Test somewhere_at(Path path, Test test) {
  return [way = std::move(path), inner = std::move(test)](const Value& record) {
    const std::vector<const Value*> found = values_at(record, way);
    return found.empty() ? inner(Value())
                         : std::ranges::any_of(found, [&](const Value* value) { return inner(*value); });
  };
}

}  // namespace

Query::Query(const Fields& fields, const Value& filter, const Value& sort)
    : test_(filter.is_null() ? all_of({}) : compile(fields, filter)) {
  for (const Value& entry : sort.items()) {
    for (const Member& field : entry.members()) {
      order_.push_back({split(field.key, '.'), field.value.is_text("desc")});
      fields.require_known(order_.back().path);
      top_fields_.insert(order_.back().path.front());
    }
  }
}

Query::Test Query::compile(const Fields& fields, const Value& condition) {
  if (!condition.is_object()) throw InputError(R"(A filter is an object, such as {"eq": {"name": "email"}}.)");
  std::vector<Test> tests;
  for (const Member& member : condition.members()) tests.push_back(compile_operator(fields, member.key, member.value));
  return all_of(std::move(tests));
}

Query::Test Query::compile_operator(const Fields& fields, const std::string& name, const Value& operand) {
  static const std::vector<std::string> known{"eq",    "neq",     "gt",       "gte", "lt",  "lte", "in", "like",
                                              "fuzzy", "keyword", "contains", "any", "not", "and", "or"};
  if (std::find(known.begin(), known.end(), name) == known.end())
    throw InputError(fmt::format("Unknown filter operator '{}'. Use: {}.", name, join(known, " | ")));
  if (name == "not") return negated(compile(fields, operand));
  std::vector<Test> tests;
  if (name == "and" || name == "or") {
    if (!operand.is_array()) throw InputError(fmt::format("The filter's `{}` takes a list of conditions.", name));
    for (const Value& part : operand.items())
      tests.push_back(name == "or" ? negated(compile(fields, part)) : compile(fields, part));
    return name == "or" ? negated(all_of(std::move(tests))) : all_of(std::move(tests));
  }
  if (operand.members().empty())
    throw InputError(fmt::format(R"(The filter's `{0}` takes a field and a value: {{"{0}": {{"name": ...}}}}.)", name));
  for (const Member& field : operand.members()) {
    const Path path = split(field.key, '.');
    const Fields inner = fields.require_known(path);
    top_fields_.insert(path.front());
    Test test =
        somewhere_at(path, name == "any" ? for_some_item(compile(inner, field.value)) : value_test(name, field.value));
    tests.push_back(name == "neq" ? negated(std::move(test)) : std::move(test));
  }
  return all_of(std::move(tests));
}

bool Query::comes_before(const Value& a, const Value& b) const {
  for (const Key& key : order_) {
    std::vector<const Value*> of_a = values_at(a, key.path);
    std::vector<const Value*> of_b = values_at(b, key.path);
    for (auto* found : {&of_a, &of_b}) std::erase_if(*found, [](const Value* value) { return value->is_null(); });
    if (of_a.empty() != of_b.empty()) return of_b.empty();
    if (of_a.empty()) continue;
    if (of_a.front()->kind() != of_b.front()->kind()) return of_a.front()->kind() < of_b.front()->kind();
    const std::partial_ordering order = compare(*of_a.front(), *of_b.front());
    if (std::is_neq(order)) return std::is_lt(order) != key.is_descending;
  }
  return false;
}

}  // namespace coremodels::mcp
