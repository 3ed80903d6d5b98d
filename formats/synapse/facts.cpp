// Facts as Synapse's keywords, with the nearest equivalent for those that it lacks.
#include <fmt/core.h>

#include "core/model/bounds.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/transform/domains.hpp"
#include "formats/common/semantic/prefixes.hpp"
#include "formats/jsonschema/vocabulary.hpp"
#include "formats/synapse/writer.hpp"

namespace coremodels::synapse {
namespace {

// Synapse reads a bound as a 64-bit integer.
std::optional<std::int64_t> floor_of(const Number& number) {
  const std::optional<std::string> digits = number.plain();
  const auto whole = digits ? Value::number(split(*digits, '.').front()).integer() : std::nullopt;
  if (!whole || number.is_integer()) return whole;
  if (*whole == INT64_MIN || *whole == INT64_MAX) return std::nullopt;
  return number.is_negative() ? *whole - 1 : *whole;
}

// A rule on the whole value tests null too, so it stands outside the alternative that a nullable shape makes.
bool is_rule(const Fact& fact) {
  return (fact.feature >= Feature::AllOf && fact.feature <= Feature::Unevaluated) ||
         fact.feature == Feature::NativeConstraint;
}

// These are part of the skeleton.
bool is_written_elsewhere(const Fact& fact) {
  return fact.feature == Feature::Tuple || fact.feature == Feature::OpenContent ||
         fact.feature == Feature::PatternContent || fact.feature == Feature::Exclusive ||
         (fact.feature == Feature::Consequence && is_one_of(fact.key, {"then", "else"}));
}

void require_if_present(const std::string& name, Value consequence, Value& out) {
  Value test = schema_of("type", "object");
  test.add("required", Value::strings({name}));
  Value rule = schema_of("if", std::move(test));
  rule.add("then", std::move(consequence));
  out.slot("allOf").push(std::move(rule));
}

}  // namespace

void Writer::fill_scalar(const Shape& shape, Value& out) {
  const Scalar& scalar = shape.scalar;
  put(out, "type", jsonschema::type_name_of(scalar));
  account_for_domain(shape, scalar, tally_.target(), tally_);
  const std::string_view format = jsonschema::format_of(scalar);
  if (!format.empty() && !has(shape.facts, Feature::Format)) put(out, "format", format);
  if (scalar.kind == Primitive::Decimal && scalar.precision > 0) {
    return relax(shape, Cause::TypeWidened,
                 fmt::format("Synapse does not hold a number to the digits of {}.", describe(scalar)));
  }
  if (scalar.scale != Scalar::kUnstated) {
    tally_.note(shape, Cause::PrecisionWidened,
                fmt::format("Synapse does not state the precision of {}.", describe(scalar)));
  }
  const Range own = range_of(scalar);
  const Range stated = range_of(shape);
  if (own.least && own.least == stated.least) put(out, "minimum", floor_of(*own.least).value_or(0));
  if (!own.greatest || own.greatest != stated.greatest) return;
  if (const auto greatest = floor_of(*own.greatest)) return put(out, "maximum", *greatest);
  relax(shape, Cause::TypeWidened,
        fmt::format("The greatest {} is more than a bound in Synapse can be.", describe(scalar)));
}

// Of two annotations of one kind the first stays: that at the use comes before that of the type.
void Writer::fill_annotations(const Facts& facts, Value& out) {
  const auto offer = [&](std::string_view keyword, const Fact& fact) {
    if (out.find(keyword) == nullptr) out.add(std::string(keyword), fact.value);
    if (canonical_json(out[keyword]) == canonical_json(fact.value)) keep(fact);
  };
  for (const Feature feature : {Feature::Label, Feature::Description, Feature::Default}) {
    if (const Fact* fact = find(facts, feature)) offer(jsonschema::keyword_for(feature), *fact);
  }
  const Fact* source = schema_.format == "jsonschema" ? find(facts, Feature::NativeNote, "source") : nullptr;
  if (source != nullptr && source->value.is_string()) offer("source", *source);
  for (const Fact* mapping : semantic::iri_mappings(facts)) offer("source", *mapping);
}

void Writer::fill_constraints(const Facts& facts, const Shape* shape, bool on_whole, Value& out) {
  for (const Fact& fact : facts) {
    if (!fact.is_constraint() || is_rule(fact) != on_whole || is_written_elsewhere(fact)) continue;
    if (on_whole ? fill_rule(fact, facts, out) : fill_constraint(fact, shape, out)) {
      keep(fact);
    } else {
      ++gaps_;
    }
  }
}

bool Writer::fill_constraint(const Fact& fact, const Shape* shape, Value& out) {
  const bool is_scalar = shape != nullptr && shape->is(Shape::Kind::Scalar);
  if (is_bound(fact.feature))
    return fact.value.is_number() && fill_bound(fact, is_scalar && shape->is(Primitive::Integer), out);
  switch (fact.feature) {
    case Feature::Untyped: return true;
    case Feature::Unresolved:
      if (fact.key != "$ref" || !identifier_.may_refer_to(fact.value.text())) return false;
      out.slot("allOf").push(schema_of("$ref", fact.value));  // draft-07 ignores what stands beside a `$ref`
      return true;
    case Feature::MultipleOf: return is_scalar && shape->is(Primitive::Integer) && is_implied(fact, shape->scalar);
    case Feature::AllowedValues:
      fact.value.items().empty() ? put(out, "not", Value::object()) : put(out, "enum", fact.value);
      return true;
    case Feature::RequiredNames: put(out, "required", fact.value); return true;
    case Feature::MinLength:
    case Feature::MaxLength:
      if (is_scalar && shape->is(Primitive::Bytes)) return false;  // it counts octets, and the text is base64
      [[fallthrough]];
    case Feature::MinItems:
    case Feature::MaxItems: {
      const std::optional<std::int64_t> count = fact.value.integer();
      if (!count || *count > INT32_MAX) return false;
      put(out, jsonschema::keyword_for(fact.feature), *count);
      return true;
    }
    case Feature::Pattern:
    case Feature::Format:
    case Feature::UniqueItems: put(out, jsonschema::keyword_for(fact.feature), fact.value); return true;
    default: return false;
  }
}

bool Writer::fill_bound(const Fact& bound, bool is_integer, Value& out) {
  const bool is_lower = bound.feature == Feature::Minimum || bound.feature == Feature::ExclusiveMinimum;
  const bool is_exclusive = bound.feature == Feature::ExclusiveMinimum || bound.feature == Feature::ExclusiveMaximum;
  const Number number(bound.value.text());
  const std::optional<std::int64_t> floor = floor_of(number);
  if (!floor || (is_exclusive && (*floor == INT64_MIN || *floor == INT64_MAX))) return false;
  // The nearest whole number on the outside; for an integer, the next one inside if that is not itself allowed.
  std::int64_t limit = is_lower || number.is_integer() ? *floor : *floor + 1;
  if (is_integer && (is_exclusive || !number.is_integer())) limit += is_lower ? 1 : -1;
  put(out, is_lower ? "minimum" : "maximum", limit);
  if (is_integer) return true;
  if (!number.is_integer()) {
    relax(
        bound, Cause::BoundDropped,
        fmt::format("Synapse's bounds are whole numbers, so {} is rounded outwards to {}.", bound.value.text(), limit));
  } else if (is_exclusive) {
    put(out, "not", schema_of("const", limit));
  }
  return true;
}

bool Writer::fill_rule(const Fact& fact, const Facts& beside, Value& out) {
  const Test test = start_test();
  if (fact.feature >= Feature::AllOf && fact.feature <= Feature::OneOf) {
    if (fact.shapes.empty()) return false;
    Value parts = write_all(fact.shapes);
    const bool overlaps = fact.feature == Feature::OneOf && !is_exact(test);
    if (overlaps)
      relax(fact, Cause::ExclusivityDropped, "The alternatives are not exact in Synapse, so several may match.");
    put(out, overlaps ? "anyOf" : jsonschema::keyword_for(fact.feature), std::move(parts));
    return true;
  }
  if (fact.key.starts_with("dependen") && fact.feature == Feature::Consequence) {
    require_if_present(fact.value.text(), write(fact.shapes.front()), out);
    return true;
  }
  if (is_one_of(fact.key, {"dependencies", "dependentRequired"}) && fact.value.members().size() == 1) {
    const Member& entry = fact.value.members().front();
    if (!entry.value.items().empty()) require_if_present(entry.key, schema_of("required", entry.value), out);
    return true;
  }
  if (fact.feature != Feature::Condition) return false;
  if (fact.key == "if") return fill_conditional(fact, beside, out);
  const Fact* fewest = find(beside, Feature::NativeConstraint, "minContains");
  const bool must_contain = fact.key == "contains" && (fewest == nullptr || fewest->value.integer() != 0);
  if (fact.key != "not" && !must_contain) return false;
  Value content = write(fact.shapes.front());
  if (!must_contain && !is_exact(test)) {
    withdraw(test);
    return false;
  }
  put(out, fact.key, std::move(content));
  return true;
}

bool Writer::fill_conditional(const Fact& condition, const Facts& beside, Value& out) {
  const Test test = start_test();
  Value rule = schema_of("if", write(condition.shapes.front()));
  if (!is_exact(test)) {
    withdraw(test);
    return false;
  }
  for (const char* keyword : {"then", "else"}) {
    if (const Fact* consequence = find(beside, Feature::Consequence, keyword)) {
      rule.add(keyword, write(consequence->shapes.front()));
      keep(*consequence);
    }
  }
  if (out.find("if") != nullptr) {
    out.slot("allOf").push(std::move(rule));
    return true;
  }
  for (Member& member : rule.edit_members()) out.add(std::move(member.key), std::move(member.value));
  return true;
}

}  // namespace coremodels::synapse
