#include <fmt/core.h>

#include <algorithm>

#include "core/model/bounds.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "core/transform/accounting.hpp"
#include "formats/sql/write/clauses.hpp"

namespace coremodels::sql {
namespace {

using Condition = std::optional<std::string>;
using Kind = ColumnType::Kind;

class Enforcer {
 public:
  // No check reaches a member of a nested type.
  Enforcer(const Layout& layout, const Column& column, bool is_member)
      : layout_(layout),
        column_(column),
        shape_(*column.shape),
        name_(column.name),
        type_(column.type),
        values_(value_shape(shape_, type_)),
        schema_(layout.schema),
        dialect_(layout.dialect),
        is_exact_(layout.is_exact()),
        has_checks_(layout.can_check(column) && !is_member),
        tally_(layout.tally) {}

  std::vector<std::string> run() {
    tally_.keep(shape_);
    tally_.keep(values_);
    switch (type_.kind) {
      case Kind::Scalar: enforce_scalar(); break;
      case Kind::Enum:
      case Kind::EnumText: enforce_taxonomy(schema_.types[values_.target]); break;
      case Kind::Json: enforce_json(); break;
      case Kind::Nested: enforce_members(); break;
      case Kind::Native:
        walk(values_, [&](const Shape& part) { tally_.keep(part); });
        tally_.keep(*native_type_of(values_, dialect_).first);
        break;
      case Kind::Null:
        if (!add(name_ + " IS NULL")) tally_.note(values_, Cause::TypeWidened, "The column may hold more than null.");
        break;
    }
    if (type_.is_array && !values_.nullable) add(fmt::format("array_position({}, NULL) IS NULL", name_));
    for (const Fact& fact : shape_.facts) {
      if (shape_.is_container() && (type_.kind == Kind::Nested || !dialect_.nests()) && add(size_condition(fact)))
        tally_.keep(fact);
    }
    return std::move(conditions_);
  }

 private:
  bool add(const Condition& condition) {
    if (has_checks_ && condition) conditions_.push_back(*condition);
    return has_checks_ && condition;
  }

  Condition on_column(std::string_view spelling) const {
    return spelling.empty() ? Condition() : spell(spelling, name_);
  }

  void enforce_members() {
    if (const Type* record = schema_.record_of(shape_)) {
      tally_.keep(*record);
      for (const Choice& choice : record->choices)
        tally_.change(choice, Cause::ExclusivityDropped, "Several of the alternatives' fields may be set.");
    }
    for (const Column& member : column_.members) {
      Enforcer(layout_, member, true).run();
      if (member.element != nullptr) {
        account_for_field(layout_, member);
      } else if (member.takes_null != member.shape->nullable && !member.shape->is(Shape::Kind::Any)) {
        tally_.note(*member.shape, member.takes_null ? Cause::TypeWidened : Cause::TypeNarrowed,
                    fmt::format("In {} the items {} be null.", tally_.target(), member.takes_null ? "may" : "cannot"));
      }
    }
  }

  void enforce_scalar() {
    const Scalar& scalar = values_.scalar;
    Scalar enforced = type_.holds;
    if (scalar.kind == Primitive::Integer && scalar != enforced && holds(enforced, scalar) && has_checks_) {
      const Range range = range_of(scalar);
      const Range stated = range_of(values_);
      if (range.least && range.least == stated.least) add(compare(">=", range.least->canonical()));
      if (range.greatest && range.greatest == stated.greatest) add(compare("<=", range.greatest->canonical()));
      enforced = scalar;
    }
    if (scalar.kind == Primitive::Boolean && !add(on_column(words_.is_boolean)) && !dialect_.has_booleans())
      enforced = dialect_.types.any_integer.holds;
    if (scalar.kind == Primitive::Uuid && enforced != scalar && add(matches(kUuidPattern))) {
      enforced = scalar;
    }
    account_for_scalar(values_, enforced, type_.name, tally_);
    if (!dialect_.types.years.empty() && (enforced.kind == Primitive::Date || enforced.kind == Primitive::Timestamp)) {
      tally_.note(values_, Cause::TypeNarrowed,
                  fmt::format("{} is meant for the years {}.", type_.base_name(), dialect_.types.years));
    }
    const bool has_length = scalar.kind == Primitive::String || scalar.kind == Primitive::Bytes;
    if (has_length && type_.length &&
        type_.length < greatest_count(values_.facts, Feature::MaxLength).value_or(INT64_MAX)) {
      tally_.note(values_, Cause::LengthBounded,
                  fmt::format("It is written as {}, which holds nothing longer.", type_.name));
    }
    for (const Fact& fact : values_.facts) {
      const bool type_has_it =
          has_length && fact.feature == Feature::MaxLength && type_.length && type_.length <= fact.value.integer();
      if (type_has_it || is_implied(fact, enforced) || add(scalar_condition(fact))) tally_.keep(fact);
    }
  }

  Condition scalar_condition(const Fact& fact) const {
    const bool is_text = values_.is(Primitive::String);
    const Condition number = number_literal(fact.value, dialect_);
    if (fact.feature == Feature::Pattern) return is_text ? matches(fact.value.text()) : std::nullopt;
    if (fact.feature == Feature::AllowedValues) return is_among(fact.value.items());
    if (!number) return std::nullopt;
    if (fact.feature == Feature::MinLength || fact.feature == Feature::MaxLength) {
      if (type_.is_array || (!is_text && (!values_.is(Primitive::Bytes) || words_.bytes.empty()))) return std::nullopt;
      return fmt::format("{} {} {}", spell(is_text ? words_.characters : words_.bytes, name_),
                         fact.feature == Feature::MinLength ? ">=" : "<=", *number);
    }
    if (!type_.holds.is_numeric()) return std::nullopt;
    switch (fact.feature) {
      case Feature::Minimum: return compare(">=", *number);
      case Feature::ExclusiveMinimum: return compare(">", *number);
      case Feature::Maximum: return compare("<=", *number);
      case Feature::ExclusiveMaximum: return compare("<", *number);
      case Feature::MultipleOf:
        if (type_.is_array || type_.holds.kind == Primitive::Float || *number == "0") return std::nullopt;
        if (dialect_.types.decimal.empty() && !fact.value.integer()) return std::nullopt;  // its remainders are whole
        return fmt::format("{} % {} = 0", name_, *number);
      default: return std::nullopt;
    }
  }

  std::string compare(std::string_view relation, const std::string& number) const {
    if (!type_.is_array) return fmt::format("{} {} {}", name_, relation, number);
    return fmt::format("{} {}{} ALL ({})", number, relation[0] == '>' ? '<' : '>', relation.substr(1), name_);
  }

  Condition matches(std::string_view pattern) const {
    if (words_.matches.empty() || type_.is_array) return std::nullopt;
    const std::optional<std::string> translated = translate_pattern(pattern, dialect_.regex);
    const Condition literal = translated ? dialect_.literals.text(*translated) : std::nullopt;
    return literal ? spell(words_.matches, name_, *literal) : Condition();
  }

  Condition is_among(const std::vector<Value>& values) const {
    std::vector<std::string> literals;
    for (const Value& value : values) {
      if (value.is_null()) continue;
      const Condition literal = value_literal(value, type_, dialect_);
      if (!literal) return std::nullopt;
      literals.push_back(*literal);
    }
    if (literals.empty()) return std::nullopt;
    if (type_.is_array) {
      return fmt::format("{} <@ ARRAY[{}]::{}", values_.nullable ? "array_remove(" + name_ + ", NULL)" : name_,
                         join(literals, ", "), type_.name);
    }
    return fmt::format("{}{} IN ({})", name_, type_.holds.kind == Primitive::String ? words_.exactly : "",
                       join(literals, ", "));
  }

  void enforce_taxonomy(const Type& taxonomy) {
    std::vector<Value> values;
    tally_.keep(taxonomy);
    for (const Term& term : taxonomy.terms) {
      tally_.keep(term);
      values.emplace_back(term.name);
    }
    if (type_.kind == Kind::Enum || add(is_among(values))) return;
    if (is_exact_ || column_.element == nullptr) {
      tally_.note(
          column_.element != nullptr ? static_cast<const Node&>(*column_.element) : shape_, Cause::EnumNotEnforced,
          has_checks_
              ? "A value of the enum cannot be spelled in this script, so none is enforced."
              : fmt::format("{} has no enum, so the column is {} and takes any text.", tally_.target(), type_.name));
      return;
    }
    tally_.note_by_plan_id(
        *column_.element, Cause::EnumNotEnforced,
        fmt::format("{} has no inline enum; emitted as {} (the allowed-value constraint is not enforced).",
                    tally_.target(), type_.base_name()));
  }

  void enforce_json() {
    walk(values_, [&](const Shape& inner) { tally_.keep(inner); });
    const bool is_json =
        dialect_.has(Ability::JsonType) || type_.name != dialect_.types.json || add(on_column(words_.is_json));
    bool is_exact = values_.is(Shape::Kind::Any);
    if (values_.is_container()) {
      const bool is_list = values_.is(Shape::Kind::List);
      const bool type_has_it =
          type_.name != dialect_.types.json && (is_list || values_.members[0].is(Primitive::String));
      is_exact = (type_has_it || add(on_column(is_list ? words_.is_array : words_.is_object))) &&
                 values_.item().is(Shape::Kind::Any);
    }
    if (is_exact && is_json) return;
    tally_.note(
        values_, Cause::TypeApproximated,
        fmt::format("The {} is {}, which does not check what is in it.", abbreviate(schema_.describe(values_), 80),
                    spell(dialect_.literals.has_json ? "JSON in a {} column" : "written as {}", type_.name)));
  }

  Condition size_condition(const Fact& fact) const {
    const bool counts_items = fact.feature == Feature::MinItems || fact.feature == Feature::MaxItems;
    const bool counts_entries = fact.feature == Feature::MinEntries || fact.feature == Feature::MaxEntries;
    const Condition count = number_literal(fact.value, dialect_);
    const Condition size = on_column(counts_items     ? (type_.is_array ? "cardinality({})" : words_.items)
                                     : counts_entries ? words_.entries
                                                      : "");
    if (!count || !size) return std::nullopt;
    const bool is_least = fact.feature == Feature::MinItems || fact.feature == Feature::MinEntries;
    return fmt::format("{} {} {}", *size, is_least ? ">=" : "<=", *count);
  }

  const Layout& layout_;
  const Column& column_;
  const Shape& shape_;
  const std::string& name_;
  const ColumnType& type_;
  const Shape& values_;
  const Schema& schema_;
  const Dialect& dialect_;
  const Conditions& words_ = dialect_.conditions;
  bool is_exact_;
  bool has_checks_;
  Tally& tally_;
  std::vector<std::string> conditions_;
};

}  // namespace

std::vector<std::string> enforce(const Layout& layout, const Column& column) {
  return Enforcer(layout, column, false).run();
}

}  // namespace coremodels::sql
