#include "formats/sql/write/column_type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/model/bounds.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::sql {
namespace {

constexpr std::int64_t kPlainLength = 255;

struct IntegerType {
  Server server;
  std::string_view name;
  Scalar holds;
};

// From narrow to wide.
constexpr auto kIntegers = std::to_array<IntegerType>({
    {Server::Postgres, "SMALLINT", Scalar::integer(16)},
    {Server::Postgres, "INTEGER", Scalar::integer(32)},
    {Server::Postgres, "BIGINT", Scalar::integer(64)},
    {Server::Postgres, "NUMERIC(20,0)", Scalar::decimal(20, 0)},
    {Server::MySql, "TINYINT", Scalar::integer(8)},
    {Server::MySql, "TINYINT UNSIGNED", Scalar::integer(8, true)},
    {Server::MySql, "SMALLINT", Scalar::integer(16)},
    {Server::MySql, "SMALLINT UNSIGNED", Scalar::integer(16, true)},
    {Server::MySql, "MEDIUMINT", Scalar::integer(24)},
    {Server::MySql, "MEDIUMINT UNSIGNED", Scalar::integer(24, true)},
    {Server::MySql, "INT", Scalar::integer(32)},
    {Server::MySql, "INT UNSIGNED", Scalar::integer(32, true)},
    {Server::MySql, "BIGINT", Scalar::integer(64)},
    {Server::MySql, "BIGINT UNSIGNED", Scalar::integer(64, true)},
    {Server::SqlServer, "TINYINT", Scalar::integer(8, true)},
    {Server::SqlServer, "SMALLINT", Scalar::integer(16)},
    {Server::SqlServer, "INT", Scalar::integer(32)},
    {Server::SqlServer, "BIGINT", Scalar::integer(64)},
    {Server::SqlServer, "DECIMAL(20,0)", Scalar::decimal(20, 0)},
});

ColumnType plain(std::string name, Scalar holds) { return {.name = std::move(name), .holds = holds}; }

}  // namespace

const Shape& value_shape(const Shape& shape, const ColumnType& type) { return type.is_array ? shape.item() : shape; }

ColumnType TypeChooser::choose(const Shape& shape, std::int64_t key_length) const {
  if (shape.is(Shape::Kind::Scalar)) return scalar_type(shape, key_length);
  if (const Type* taxonomy = schema_.taxonomy_of(shape)) return enum_type(*taxonomy, key_length);
  if (shape.is(Shape::Kind::Never)) {
    ColumnType type = text_type(std::nullopt, key_length);
    type.kind = ColumnType::Kind::Null;
    return type;
  }
  if (shape.is(Shape::Kind::List) && dialect_.is(Server::Postgres) && !is_portable() &&
      (shape.item().is(Shape::Kind::Scalar) || schema_.taxonomy_of(shape.item()) != nullptr)) {
    ColumnType type = choose(shape.item(), kNoKey);
    type.name += "[]";
    type.is_array = true;
    return type;
  }
  return {.kind = ColumnType::Kind::Json, .name = dialect_.pick("JSONB", "JSON", "NVARCHAR(MAX)"), .is_large = true};
}

ColumnType TypeChooser::scalar_type(const Shape& shape, std::int64_t key_length) const {
  constexpr std::int64_t kUuidLength = 36;
  constexpr std::int64_t kDurationLength = 64;
  const Scalar& scalar = shape.scalar;
  switch (scalar.kind) {
    case Primitive::String: return text_type(greatest_count(shape.facts, Feature::MaxLength), key_length);
    case Primitive::Bytes: return bytes_type(greatest_count(shape.facts, Feature::MaxLength), key_length);
    case Primitive::Boolean: return plain(dialect_.pick("BOOLEAN", "BOOLEAN", "BIT"), scalar);
    case Primitive::Integer: return integer_type(scalar);
    case Primitive::Float:
    case Primitive::Decimal: return fractional_type(scalar);
    case Primitive::Uuid:
      if (is_portable() || dialect_.is(Server::MySql)) return text_type(kUuidLength, key_length);
      return plain(dialect_.is(Server::Postgres) ? "UUID" : "UNIQUEIDENTIFIER", scalar);
    case Primitive::Duration:
      if (is_portable() || !dialect_.is(Server::Postgres)) return text_type(kDurationLength, key_length);
      return plain("INTERVAL", Scalar::temporal(Primitive::Duration, false, dialect_.finest_seconds));
    default: return temporal_type(scalar);
  }
}

ColumnType TypeChooser::text_type(std::optional<std::int64_t> length, std::int64_t key_length) const {
  const bool needs_bound = key_length != kNoKey && !dialect_.is(Server::Postgres);
  const std::int64_t longest = needs_bound ? key_length : dialect_.longest_varchar;
  if (needs_bound) length = std::min(length.value_or(kPlainLength), longest);
  if (!length && is_portable()) length = kPlainLength;
  if (!length || *length > longest) {
    return {.name = dialect_.pick("TEXT", "LONGTEXT", "NVARCHAR(MAX)"), .is_large = true};
  }
  length = std::max<std::int64_t>(*length, 1);
  return {.name = fmt::format("{}({})", dialect_.pick("VARCHAR", "VARCHAR", "NVARCHAR"), *length), .length = length};
}

ColumnType TypeChooser::bytes_type(std::optional<std::int64_t> length, std::int64_t key_length) const {
  const Scalar bytes{Primitive::Bytes};
  if (dialect_.is(Server::Postgres)) return plain("BYTEA", bytes);
  if (key_length != kNoKey) length = std::clamp<std::int64_t>(length.value_or(kPlainLength), 1, key_length);
  if (!length || *length < 1 || *length > dialect_.longest_varchar) {
    return {.name = dialect_.is(Server::MySql) ? "LONGBLOB" : "VARBINARY(MAX)", .holds = bytes, .is_large = true};
  }
  return {.name = fmt::format("VARBINARY({})", *length), .holds = bytes, .length = length};
}

ColumnType TypeChooser::integer_type(const Scalar& scalar) const {
  if (is_portable() && scalar.bits > 0 && scalar.bits <= 32) return plain("INTEGER", Scalar::integer(32));
  for (const IntegerType& row : kIntegers) {
    const bool is_wide_enough = scalar.bits > 0 && (row.holds.bits == 0 || row.holds.bits >= scalar.bits);
    if (is_portable() || !dialect_.is(row.server) || !is_wide_enough) continue;
    if (row.holds == scalar || holds(row.holds, scalar)) return plain(std::string(row.name), row.holds);
  }
  return plain("BIGINT", Scalar::integer(64));
}

ColumnType TypeChooser::fractional_type(const Scalar& scalar) const {
  constexpr int kMySqlScale = 30;
  const int most_scale = dialect_.is(Server::MySql) ? kMySqlScale : dialect_.most_digits;
  const auto decimal = [&](int precision, int scale) {
    const char* name = dialect_.pick("NUMERIC", "DECIMAL", "DECIMAL");
    return plain(fmt::format("{}({},{})", name, precision, scale), Scalar::decimal(precision, scale));
  };
  if (scalar.precision > 0 && scalar.precision <= dialect_.most_digits && scalar.scale <= most_scale) {
    return decimal(scalar.precision, scalar.scale);
  }
  if (dialect_.is(Server::Postgres) && (scalar.bits == 0 || is_portable()))
    return plain("NUMERIC", {Primitive::Decimal});
  if (scalar.kind == Primitive::Decimal) {
    const int scale = scalar.precision > 0 ? scalar.scale : dialect_.most_digits / 2;
    return decimal(dialect_.most_digits, std::min(scale, most_scale));
  }
  if (scalar.bits == 32) return plain(dialect_.pick("REAL", "FLOAT", "REAL"), scalar);
  return plain(dialect_.pick("DOUBLE PRECISION", "DOUBLE", "FLOAT"), Scalar::floating(64));
}

ColumnType TypeChooser::temporal_type(const Scalar& scalar) const {
  const bool is_time = scalar.kind == Primitive::Time;
  if (scalar.kind == Primitive::Date && !is_portable()) return plain("DATE", scalar);
  // MySQL's own zoned type, TIMESTAMP, ends in 2038.
  const bool zoned = scalar.zoned && !is_portable() && dialect_.pick(true, false, !is_time);
  std::string name = is_time ? (zoned ? "TIMETZ" : "TIME")
                     : zoned ? dialect_.pick("TIMESTAMPTZ", "", "DATETIMEOFFSET")
                             : dialect_.pick("TIMESTAMP", "DATETIME", "DATETIME2");
  const int implicit = dialect_.is(Server::MySql) ? 0 : dialect_.finest_seconds;
  const int wanted = scalar.scale == Scalar::kUnstated ? dialect_.finest_seconds : scalar.scale;
  const int scale = is_portable() ? implicit : std::min(wanted, dialect_.finest_seconds);
  if (scale != implicit) name += fmt::format("({})", scale);
  return plain(std::move(name), Scalar::temporal(is_time ? Primitive::Time : Primitive::Timestamp, zoned, scale));
}

ColumnType TypeChooser::enum_type(const Type& taxonomy, std::int64_t key_length) const {
  constexpr std::size_t kMostValues = 65'535;
  std::vector<std::string> literals;
  std::unordered_set<std::string> folded;
  std::int64_t longest = 1;
  bool is_plain = true;
  for (const Term& term : taxonomy.terms) {
    const auto length = static_cast<std::int64_t>(count_characters(term.name));
    longest = std::max(longest, length);
    const std::optional<std::string> literal = dialect_.literal(term.name);
    if (literal && length <= kPlainLength && !term.name.ends_with(' ')) literals.push_back(*literal);
    is_plain &=
        folded.insert(lower_case(term.name)).second && std::all_of(term.name.begin(), term.name.end(), is_ascii);
  }
  if (dialect_.is(Server::MySql) && literals.size() == taxonomy.terms.size() && literals.size() <= kMostValues) {
    // The default collation takes 'a' for 'A', and 'e' for 'é'.
    const char* collation = is_portable() && is_plain ? "" : " CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";
    return {.kind = ColumnType::Kind::Enum, .name = fmt::format("ENUM({}){}", join(literals, ", "), collation)};
  }
  const bool is_unbounded = dialect_.is(Server::Postgres) && !is_portable();
  ColumnType type = text_type(is_unbounded ? std::nullopt : std::optional(std::max(longest, kPlainLength)), key_length);
  type.kind = ColumnType::Kind::EnumText;
  return type;
}

lowering::RowShares TypeChooser::share_of_row(const ColumnType& type) const {
  const double column = 1.0 / static_cast<double>(dialect_.most_columns);
  const bool is_text = type.holds.kind == Primitive::String && type.kind != ColumnType::Kind::Enum;
  const double fixed = type.holds.kind == Primitive::Decimal ? 30 : type.holds.kind == Primitive::Uuid ? 16 : 10;
  if (dialect_.is(Server::SqlServer)) {
    constexpr double kRowBytes = 8'060;  // only fixed-size columns must fit at creation
    return {column, type.is_large || type.length ? 0 : fixed / kRowBytes, 0};
  }
  if (dialect_.is(Server::Postgres)) return {column, 0, 0};
  // InnoDB: a row fits half a page, where a long value leaves a pointer, and 65,535 bytes without its large values.
  constexpr double kPageBytes = 8'000;
  constexpr double kRowBytes = 65'000;
  constexpr double kPointer = 42;
  constexpr double kLongestInPage = 258;
  const double bytes = type.length     ? static_cast<double>(*type.length) * (is_text ? 4 : 1) + 3
                       : type.is_large ? 13
                                       : fixed;
  const bool leaves_pointer = type.is_large || bytes > kLongestInPage;
  return {column, (leaves_pointer ? kPointer : bytes) / kPageBytes, bytes / kRowBytes};
}

}  // namespace coremodels::sql
