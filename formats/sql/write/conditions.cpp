#include "formats/sql/write/conditions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/bounds.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "core/transform/accounting.hpp"
#include "formats/sql/write/literals.hpp"
#include "formats/sql/write/regex.hpp"

namespace coremodels::sql {
namespace {

using Condition = std::optional<std::string>;
using Kind = ColumnType::Kind;

class Enforcer {
 public:
  Enforcer(const Layout& layout, const Column& column)
      : element_(*column.element),
        name_(column.name),
        type_(column.type),
        values_(value_shape(element_.shape, type_)),
        schema_(layout.schema),
        dialect_(layout.dialect),
        // MySQL checks no column that it numbers.
        has_checks_(layout.is_exact() && !(column.is_counter && layout.is(Server::MySql))),
        tally_(layout.tally) {}

  std::vector<std::string> run() {
    tally_.keep(element_.shape);
    tally_.keep(values_);
    switch (type_.kind) {
      case Kind::Scalar: enforce_scalar(); break;
      case Kind::Enum:
      case Kind::EnumText: enforce_taxonomy(schema_.types[values_.target]); break;
      case Kind::Json: enforce_json(); break;
      case Kind::Null:
        if (!add(name_ + " IS NULL")) tally_.note(values_, Cause::TypeWidened, "The column may hold more than null.");
        break;
    }
    if (type_.is_array && !values_.nullable) add(fmt::format("array_position({}, NULL) IS NULL", name_));
    for (const Fact& fact : element_.shape.facts) {
      if (element_.shape.is_container() && add(size_condition(fact))) tally_.keep(fact);
    }
    return std::move(conditions_);
  }

 private:
  bool add(const Condition& condition) {
    if (has_checks_ && condition) conditions_.push_back(*condition);
    return has_checks_ && condition;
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
    if (scalar.kind == Primitive::Boolean && dialect_.is(Server::MySql)) add(name_ + " IN (0, 1)");
    if (scalar.kind == Primitive::Uuid && enforced != scalar && add(matches(kUuidPattern))) {
      enforced = scalar;
    }
    account_for_scalar(values_, enforced, type_.name, tally_);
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
      if (type_.is_array || !(is_text || values_.is(Primitive::Bytes))) return std::nullopt;
      return fmt::format("{} {} {}", length_of(is_text), fact.feature == Feature::MinLength ? ">=" : "<=", *number);
    }
    if (!type_.holds.is_numeric()) return std::nullopt;
    switch (fact.feature) {
      case Feature::Minimum: return compare(">=", *number);
      case Feature::ExclusiveMinimum: return compare(">", *number);
      case Feature::Maximum: return compare("<=", *number);
      case Feature::ExclusiveMaximum: return compare("<", *number);
      case Feature::MultipleOf:
        if (type_.is_array || type_.holds.kind == Primitive::Float || *number == "0") return std::nullopt;
        return fmt::format("{} % {} = 0", name_, *number);
      default: return std::nullopt;
    }
  }

  std::string compare(std::string_view relation, const std::string& number) const {
    if (!type_.is_array) return fmt::format("{} {} {}", name_, relation, number);
    return fmt::format("{} {}{} ALL ({})", number, relation[0] == '>' ? '<' : '>', relation.substr(1), name_);
  }

  std::string length_of(bool is_text) const {
    if (!is_text) return fmt::format("{}({})", dialect_.pick("octet_length", "OCTET_LENGTH", "DATALENGTH"), name_);
    // LEN alone would not count trailing spaces.
    if (dialect_.is(Server::SqlServer)) return fmt::format("LEN({} + N'.') - 1", name_);
    return fmt::format("{}({})", dialect_.is(Server::Postgres) ? "char_length" : "CHAR_LENGTH", name_);
  }

  Condition matches(std::string_view pattern) const {
    const std::optional<std::string> translated = translate_pattern(pattern, dialect_.server);
    const Condition literal = translated && !type_.is_array ? dialect_.literal(*translated) : std::nullopt;
    if (!literal) return std::nullopt;
    if (dialect_.is(Server::Postgres)) return fmt::format("{} ~ {}", name_, *literal);
    return fmt::format("REGEXP_LIKE({}, {}, 'c')", name_, *literal);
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
    const char* exactly = dialect_.pick("", " COLLATE utf8mb4_0900_bin", " COLLATE Latin1_General_100_BIN2");
    return fmt::format("{}{} IN ({})", name_, type_.holds.kind == Primitive::String ? exactly : "",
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
    if (has_checks_) {
      tally_.note(element_, Cause::EnumNotEnforced,
                  "A value of the enum cannot be spelled in this script, so none is enforced.");
      return;
    }
    tally_.note_by_plan_id(
        element_, Cause::EnumNotEnforced,
        fmt::format("{} has no inline enum; emitted as {} (the allowed-value constraint is not enforced).",
                    tally_.target(), type_.name.substr(0, type_.name.find('('))));
  }

  void enforce_json() {
    walk(values_, [&](const Shape& inner) { tally_.keep(inner); });
    const bool is_list = values_.is(Shape::Kind::List);
    bool is_exact = values_.is(Shape::Kind::Any) && !dialect_.is(Server::SqlServer);
    if (values_.is_container() && dialect_.is(Server::SqlServer)) {
      add(fmt::format("ISJSON({}) = 1", name_));  // before 2022 it takes only objects and arrays
    } else if (values_.is_container()) {
      const std::string kind = is_list ? "array" : "object";
      is_exact = add(dialect_.is(Server::Postgres) ? fmt::format("jsonb_typeof({}) = '{}'", name_, kind)
                                                   : fmt::format("JSON_TYPE({}) = '{}'", name_, upper_case(kind))) &&
                 values_.item().is(Shape::Kind::Any);
    }
    if (is_exact) return;
    tally_.note(values_, Cause::TypeApproximated,
                fmt::format("The {} is JSON in a {} column, which does not check what is in it.",
                            abbreviate(schema_.describe(values_), 80), type_.name));
  }

  Condition size_condition(const Fact& fact) const {
    const bool counts_items = fact.feature == Feature::MinItems || fact.feature == Feature::MaxItems;
    const bool counts_entries = fact.feature == Feature::MinEntries || fact.feature == Feature::MaxEntries;
    const Condition count = number_literal(fact.value, dialect_);
    if (!count || !dialect_.pick(counts_items, counts_items || counts_entries, false)) return std::nullopt;
    const char* function = type_.is_array ? "cardinality" : dialect_.pick("jsonb_array_length", "JSON_LENGTH", "");
    const bool is_least = fact.feature == Feature::MinItems || fact.feature == Feature::MinEntries;
    return fmt::format("{}({}) {} {}", function, name_, is_least ? ">=" : "<=", *count);
  }

  const Element& element_;
  const std::string& name_;
  const ColumnType& type_;
  const Shape& values_;
  const Schema& schema_;
  const Dialect& dialect_;
  bool has_checks_;
  Tally& tally_;
  std::vector<std::string> conditions_;
};

}  // namespace

std::vector<std::string> enforce(const Layout& layout, const Column& column) { return Enforcer(layout, column).run(); }

}  // namespace coremodels::sql
