#include "formats/osi/vocabulary.hpp"

#include <fmt/core.h>

#include <array>

#include "core/model/naming.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/identifier.hpp"

namespace coremodels::osi {
namespace {

constexpr auto kDatatypes = std::to_array<Datatype>({
    {"String", {Primitive::String}},
    {"Integer", Scalar::integer(0)},
    {"Decimal", {Primitive::Decimal}},
    {"Float", Scalar::floating(64)},
    {"Boolean", {Primitive::Boolean}},
    {"Date", {Primitive::Date}},
    {"Time", Scalar::temporal(Primitive::Time, false)},
    {"DateTime", Scalar::temporal(Primitive::Timestamp, false)},
    {"DateTimeTz", Scalar::temporal(Primitive::Timestamp, true)},
});

}  // namespace

std::string prefix_of_model(std::size_t position) { return fmt::format("semantic_model[{}].", position); }

std::string statement_of(const Schema& schema, const Type& from, const Fact& foreign_key) {
  const Type& to = schema.types[foreign_key.shapes.front().target];
  return compact_json(Value::array({from.qualified_name(), to.name, foreign_key.value}));
}

const Datatype* datatype_named(std::string_view name) {
  return find_where(kDatatypes, [&](const Datatype& row) { return lower_case(row.name) == lower_case(name); });
}

const Datatype& nearest_datatype(const Scalar& scalar) {
  const bool is_instant = scalar.kind == Primitive::Timestamp && scalar.zoned;
  const auto* found = find_where(kDatatypes, [&](const Datatype& row) {
    return row.scalar.kind == scalar.kind && row.scalar.zoned == is_instant;
  });
  return found != nullptr ? *found : kDatatypes.front();
}

bool is_temporal(const Shape& shape) {
  return shape.is(Primitive::Date) || shape.is(Primitive::Time) || shape.is(Primitive::Timestamp);
}

std::optional<std::string> column_of(std::string_view expression) {
  expression = trim(expression);
  if (is_identifier(expression)) return std::string(expression);
  if (expression.size() < 2 || (expression.front() != '"' && expression.front() != '`')) return std::nullopt;
  const char mark = expression.front();
  std::string name = replace_all(expression.substr(1, expression.size() - 2), std::string(2, mark), {&mark, 1});
  return enclose(name, mark, mark) == expression ? std::optional(std::move(name)) : std::nullopt;
}

Value expression_of(std::string_view column) {
  Value dialect;
  dialect.add("dialect", "ANSI_SQL");
  dialect.add("expression", sql::identifier(column));
  Value expression;
  expression.slot("dialects").push(std::move(dialect));
  return expression;
}

}  // namespace coremodels::osi
