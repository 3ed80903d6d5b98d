#include "core/compare/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/compare/unread.hpp"
#include "core/model/facts/keys.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::comparison {
namespace {

constexpr std::size_t kLongest = 300;
constexpr std::size_t kMostParts = 40;
constexpr int kDeepest = 3;

std::string summary_of(const Schema& schema, const Shape& shape, int depth);

std::string summary_of(const Schema& schema, const std::vector<Shape>& shapes, std::string_view separator, int depth) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < std::min(shapes.size(), kMostParts); ++at)
    parts.push_back(summary_of(schema, shapes[at], depth));
  return listed(parts, separator);
}

std::string content_of(const Schema& schema, const Fact& fact, int depth) {
  if (is_key(fact.feature)) {
    std::string text = "(" + join(Value::array(key_parts(fact)).texts(), ", ") + ")";
    if (fact.feature != Feature::ForeignKey) return text;
    const ForeignKey key(fact);
    return fmt::format("{} → {} ({})", text, key.has_target() ? schema.types[key.target()].path : key.dataset(),
                       join(key.to().texts(), ", "));
  }
  const std::string value = fact.value.is_string() && fact.feature != Feature::Default ? fact.value.text()
                            : fact.value.is_null() && fact.feature != Feature::Default ? ""
                                                                                       : compact_json(fact.value);
  const std::string shapes = fact.role() == Role::Constraint ? summary_of(schema, fact.shapes, " | ", depth) : "";
  return abbreviate(value + (value.empty() || shapes.empty() ? "" : ": ") + shapes, kLongest);
}

std::string name_of(const Fact& fact) { return fact.key.empty() ? std::string(describe(fact.feature).name) : fact.key; }

void add_rules(const Schema& schema, const Facts& facts, int depth, std::vector<std::string>& parts) {
  for (const Fact& fact : facts) {
    const bool goes_unsaid =
        fact.feature == Feature::Untyped || fact.feature == Feature::Exclusive || fact.feature == Feature::OpenContent;
    if (fact.role() == Role::Constraint && !goes_unsaid)
      parts.push_back(name_of(fact) + " " + content_of(schema, fact, depth));
  }
}

std::string summary_of(const Schema& schema, const Shape& shape, int depth) {
  if (depth > kDeepest) return "…";
  std::vector<std::string> parts;
  if (shape.is(Shape::Kind::Reference)) {
    const Type& type = schema.types[shape.target];
    if (!type.anonymous) parts.push_back(type.name);
    for (std::size_t at = 0; at < std::min(type.terms.size(), kMostParts); ++at)
      parts.push_back(compact_json(type.terms[at].name));
    for (std::size_t at = 0; at < std::min(type.elements.size(), kMostParts); ++at) {
      const Element& element = type.elements[at];
      parts.push_back(fmt::format("{}{}: {}", element.name, element.required ? "" : "?",
                                  summary_of(schema, element.shape, depth + 2)));
    }
    if (type.is(Type::Kind::Alias)) parts.push_back(summary_of(schema, type.aliased, depth + 1));
    add_rules(schema, type.facts, depth + 1, parts);
  } else if (shape.is(Shape::Kind::Union)) {
    parts.push_back(summary_of(schema, shape.members, " | ", depth + 1));
  } else if (!shape.is(Shape::Kind::Any)) {
    parts.push_back(schema.describe(shape));
  }
  add_rules(schema, shape.facts, depth + 1, parts);
  return parts.empty() ? "any value" : parts.size() == 1 ? parts.front() : "{" + listed(parts) + "}";
}

}  // namespace

std::string listed(const std::vector<std::string>& texts, std::string_view separator) {
  std::string text;
  for (auto next = texts.begin(); next != texts.end() && text.size() <= 4 * kLongest; ++next)
    text.append(next == texts.begin() ? "" : separator).append(*next);
  return abbreviate(text, kLongest);
}

std::string text_of(const Schema& schema, const Branch& branch) {
  for (const Reached<Fact>& fact : branch.facts) {
    if (fact->feature == Feature::Unresolved) return fact->value.is_string() ? fact->value.text() : "an unknown type";
  }
  const Type* type = branch.parts.empty() || !branch.parts.front()->is(Shape::Kind::Reference)
                         ? nullptr
                         : &schema.types[branch.parts.front()->target];
  if (type != nullptr && !type->anonymous) return type->name;
  if (branch.sort < Sort::List) return type != nullptr ? "enum" : describe(branch.scalar);
  const std::string kind = branch.sort == Sort::List                 ? "list"
                           : type != nullptr || branch.parts.empty() ? "object"
                                                                     : "map";
  return type != nullptr || branch.parts.empty()
             ? kind
             : abbreviate(kind + " of " + schema.describe(branch.parts.front()->item()), kLongest);
}

std::string text_of(const Schema& schema, const Values& values) {
  if (is_any(values)) return values.nullable ? "any value" : "any value but null";
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < std::min(values.branches.size(), kMostParts); ++at) {
    const Branch& branch = values.branches[at];
    std::string text = values.is_untyped && branch.is_bare() ? "any other value" : text_of(schema, branch);
    if (std::find(parts.begin(), parts.end(), text) == parts.end()) parts.push_back(std::move(text));
  }
  if (values.nullable && !values.is_untyped) parts.emplace_back("null");
  return parts.empty() ? "no value" : listed(parts, " or ");
}

std::string text_of(const Schema& schema, const Fact& fact) {
  const std::string text = UnreadPart::is(&fact) ? UnreadPart(fact).text() : content_of(schema, fact, 0);
  return text.empty() ? "set" : text;
}

std::string text_of(const Schema& schema, const Condition& condition) {
  if (condition.choice != nullptr)
    return fmt::format("{} one of ({})", condition.choice->required ? "exactly" : "at most",
                       listed(members_of(condition)));
  if (condition.shape != nullptr)
    return (has(condition.shape->facts, Feature::Exclusive) ? "one-of " : "") + summary_of(schema, *condition.shape, 0);
  std::string text = name_of(*condition.fact) + " " + content_of(schema, *condition.fact, 0);
  for (const char* key : {"then", "else"}) {
    const Fact* consequence =
        condition.fact->key == "if" ? find(*condition.siblings, Feature::Consequence, key) : nullptr;
    if (consequence != nullptr) text += fmt::format(" {} {}", key, content_of(schema, *consequence, 0));
  }
  return text;
}

}  // namespace coremodels::comparison
