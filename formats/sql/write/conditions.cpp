#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/model/bounds.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "core/transform/accounting.hpp"
#include "formats/sql/write/clauses.hpp"
#include "formats/sql/write/fitting.hpp"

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
    const bool is_held_boolean = scalar.kind == Primitive::Boolean && add(on_column(words_.is_boolean));
    if (scalar.kind == Primitive::Boolean && !is_held_boolean && !dialect_.has_booleans())
      enforced = dialect_.types.any_integer.holds;
    if (scalar.kind == Primitive::Uuid && enforced != scalar && add(matches(kUuidPattern))) {
      enforced = scalar;
    }
    account_for_scalar(values_, enforced, type_.name, tally_);
    ValueDomain written = domain_of(type_, dialect_);
    if (is_held_boolean) written.numbers.reset();
    const bool has_length = scalar.kind == Primitive::String || scalar.kind == Primitive::Bytes;
    if (has_length && type_.length &&
        type_.length < greatest_count(values_.facts, Feature::MaxLength).value_or(INT64_MAX)) {
      tally_.note(values_, Cause::LengthBounded,
                  fmt::format("It is written as {}, which holds nothing longer.", type_.name));
      written.capacity.reset();
    }
    for (const Fact& fact : values_.facts) {
      const bool type_has_it =
          has_length && fact.feature == Feature::MaxLength && type_.length && type_.length <= fact.value.integer();
      if (type_has_it || is_implied(fact, enforced) || add(scalar_condition(fact))) tally_.keep(fact);
    }
    enforce_domain(written);
  }

  // Checks hold the type to the source's domain where they can, and the ledger gets the rest.
  void enforce_domain(ValueDomain written) {
    const std::optional<ValueDomain> source = tally_.domains().of_source(values_);
    if (source && source->kind == written.kind && has_checks_) {
      hold_to_capacity(*source, written);
      hold_to_period(*source, written);
    }
    account_for_domain(values_, source ? *source : assumed_domain(values_.scalar, written), written, type_.base_name(),
                       tally_);
  }

  void hold_to_capacity(const ValueDomain& source, ValueDomain& written) {
    const std::optional<Capacity> limit = binding_capacity(values_, source);
    if (!limit || limit->unit == Capacity::Unit::Utf16 || type_.is_array) return;
    const Condition size = on_column(values_.is(Primitive::Bytes)           ? words_.bytes
                                     : limit->unit == Capacity::Unit::Bytes ? words_.text_bytes
                                                                            : words_.characters);
    if (size && add(fmt::format("{} <= {}", *size, limit->most))) written.capacity = limit;
  }

  // Years past those of four digits are edge values, which get no check.
  void hold_to_period(const ValueDomain& source, ValueDomain& written) {
    const Period& period = source.period;
    if (period == kFourDigitYears || has(values_.facts, Feature::AllowedValues)) return;
    const bool has_start = period.first > written.period.first && add(moment_condition(">=", period.first));
    // The last second has its fractions too.
    const bool is_sharp = source.kind == Primitive::Date || period == kDayToItsEnd;
    const bool has_end = period.last < written.period.last &&
                         add(moment_condition(is_sharp ? "<=" : "<", period.last + (is_sharp ? 0 : 1)));
    if (has_start) written.period.first = period.first;
    if (has_end) written.period.last = period.last;
    if (has_start && has_end) written.edges = 0;
  }

  Condition moment_condition(std::string_view relation, std::int64_t second) const {
    const Scalar& holds = type_.holds;
    const std::string text = spell_second(second, holds.kind);
    if (holds.kind != Primitive::Time) {
      const Condition literal = value_literal(text + (holds.zoned ? "Z" : ""), type_, dialect_);
      return literal ? compare(relation, *literal) : Condition();
    }
    // A zoned time is compared as an instant, and it is the reading of the clock that counts.
    const std::string clock = fmt::format("CAST({} AS {}{})", name_, dialect_.types.time, type_.is_array ? "[]" : "");
    return compare(holds.zoned ? clock : name_, relation, "'" + text + "'");
  }

  // As 32 bits, 0.7 is less than the constant 0.7.
  std::string like_column(const std::string& number) const {
    if (type_.holds != Scalar::floating(32)) return number;
    const float single = std::strtof(number.c_str(), nullptr);
    const bool is_rounded =
        std::isnormal(single) && static_cast<double>(single) != std::strtod(number.c_str(), nullptr);
    return is_rounded ? fmt::format("CAST({} AS {})", number, dialect_.types.float32) : number;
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
      case Feature::Minimum: return compare(">=", like_column(*number));
      case Feature::ExclusiveMinimum: return compare(">", like_column(*number));
      case Feature::Maximum: return compare("<=", like_column(*number));
      case Feature::ExclusiveMaximum: return compare("<", like_column(*number));
      case Feature::MultipleOf:
        if (type_.is_array || type_.holds.kind == Primitive::Float || *number == "0") return std::nullopt;
        if (dialect_.types.decimal.empty() && !fact.value.integer()) return std::nullopt;  // its remainders are whole
        return fmt::format("{} % {} = 0", name_, *number);
      default: return std::nullopt;
    }
  }

  std::string compare(std::string_view relation, const std::string& limit) const {
    return compare(name_, relation, limit);
  }

  std::string compare(const std::string& subject, std::string_view relation, const std::string& limit) const {
    if (!type_.is_array) return fmt::format("{} {} {}", subject, relation, limit);
    return fmt::format("{} {}{} ALL ({})", limit, relation[0] == '>' ? '<' : '>', relation.substr(1), subject);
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
      literals.push_back(type_.is_array ? *literal : like_column(*literal));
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
    const Shape& content = values_.is_container() ? values_.item() : values_;
    if (const auto source = content.is(Shape::Kind::Any) ? tally_.domains().of_source(content) : std::nullopt)
      tally_.note_edges(content, 0, static_cast<EdgeValues>(source->edges & ~dialect_.extents.text));  // in its strings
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
