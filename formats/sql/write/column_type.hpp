#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/transform/context.hpp"
#include "core/transform/lowering/passes.hpp"
#include "formats/sql/dialect.hpp"

namespace coremodels::sql {

// In place of the length to which a key allows a column.
constexpr std::int64_t kNoKey = INT64_MAX;
// What a number or a time takes of a key's length, at most.
constexpr std::int64_t kKeyLengthOfFixedType = 8;

struct ColumnType {
  enum class Kind : std::uint8_t {
    Scalar,
    Enum,      // the type itself lists the values
    EnumText,  // text that a check may hold to the values
    Json,
    Null,  // text that must stay null
  };

  Kind kind = Kind::Scalar;
  std::string name;
  Scalar holds{};                        // Scalar: the values that the type takes
  std::optional<std::int64_t> length{};  // the most characters or bytes that it takes
  bool is_array = false;                 // of the above; only Postgres has them
  bool is_large = false;                 // MySQL and SQL Server store it outside the row, and cannot index it
};

// The values in a column: its shape, or for an array its items'.
const Shape& value_shape(const Shape& shape, const ColumnType& type);

class TypeChooser {
 public:
  TypeChooser(const Schema& schema, const Dialect& dialect, Style style)
      : schema_(schema), dialect_(dialect), style_(style) {}

  ColumnType choose(const Shape& shape, std::int64_t key_length) const;
  lowering::RowShares share_of_row(const ColumnType& type) const;

 private:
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
  Style style_;
};

}  // namespace coremodels::sql
