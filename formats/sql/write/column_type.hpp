#pragma once

#include "formats/sql/write/script.hpp"

namespace coremodels::sql {

// What a number or a time takes of a key's length, at most.
constexpr std::int64_t kKeyLengthOfFixedType = 8;

// The values in a column: its shape, or for an array its items'.
const Shape& value_shape(const Shape& shape, const ColumnType& type);

// A record, list or map whose column is to be semi-structured, where it could declare its members.
void leave_undeclared(Shape& shape);
bool is_undeclared(const Shape& shape);

// The fact that names a type of the dialect's own, and that type's name.
std::pair<const Fact*, std::string> native_type_of(const Shape& shape, const Dialect& dialect);

class TypeChooser {
 public:
  TypeChooser(const Schema& schema, const Dialect& dialect, Style style)
      : schema_(schema), dialect_(dialect), style_(style) {}

  // `key_length` is what a key allows the column, or kUnbounded.
  ColumnType choose(const Shape& shape, std::int64_t key_length) const;
  ColumnType json_type(const Shape& shape) const;

 private:
  bool declares_members(const Shape& shape) const;
  ColumnType named(std::string_view name, const Scalar& holds) const;
  ColumnType scalar_type(const Shape& shape, std::int64_t key_length) const;
  ColumnType text_type(std::optional<std::int64_t> length, std::int64_t key_length) const;
  ColumnType bytes_type(std::optional<std::int64_t> length, std::int64_t key_length) const;
  ColumnType integer_type(const Scalar& scalar) const;
  ColumnType fractional_type(const Scalar& scalar) const;
  ColumnType temporal_type(const Scalar& scalar) const;
  ColumnType enum_type(const Type& taxonomy, std::int64_t key_length) const;
  bool is_portable() const { return style_ == Style::Portable; }

  const Schema& schema_;
  const Dialect& dialect_;
  const Types& types_ = dialect_.types;
  const Limits& limits_ = dialect_.limits;
  Style style_;
};

}  // namespace coremodels::sql
