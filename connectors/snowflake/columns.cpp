#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "connectors/snowflake/account.hpp"
#include "connectors/snowflake/snowflake.hpp"
#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/type_names.hpp"

namespace coremodels::snowflake {
namespace {

using sql::kSnowflake;

// clang-format off
enum Cell : std::uint8_t {
  Database, SchemaName, Table, Name, DataType,
  Ordinal, Nullable, Length, Precision, Scale, Seconds,
  Default, Identity, IdentityStart, IdentityStep, Comment,
};
constexpr auto kHeadings = std::to_array<std::string_view>({
    "TABLE_CATALOG", "TABLE_SCHEMA", "TABLE_NAME", "COLUMN_NAME", "DATA_TYPE",
    "ORDINAL_POSITION", "IS_NULLABLE", "CHARACTER_MAXIMUM_LENGTH", "NUMERIC_PRECISION", "NUMERIC_SCALE", "DATETIME_PRECISION",
    "COLUMN_DEFAULT", "IS_IDENTITY", "IDENTITY_START", "IDENTITY_INCREMENT", "COMMENT",
});
// clang-format on
constexpr Query kQuery{"columns", kHeadings, Ordinal};

// DATA_TYPE has no size: other columns hold that.
std::string native_type(const Row& row) {
  std::string name = upper_case(trim(row[DataType]));
  const std::optional<int> length = row.number(Length);
  const std::optional<int> precision = row.number(Precision);
  const std::optional<int> scale = row.number(Scale);
  const std::optional<int> seconds = row.number(Seconds);
  if (name.find('(') != std::string::npos) return name;
  if (is_one_of(name, {"NUMBER", "DECIMAL", "DEC", "NUMERIC", "FIXED"}))
    return fmt::format("{}({},{})", name, precision.value_or(kSnowflake.limits.digits), scale.value_or(0));
  if (seconds && (name.starts_with("TIME") || name == "DATETIME")) return fmt::format("{}({})", name, *seconds);
  return length ? fmt::format("{}({})", name, *length) : name;
}

// The longest that a value could be before 2025, and since.
bool is_no_limit(const Shape& shape, const Fact& fact) {
  if (fact.feature != Feature::MaxLength) return false;
  return shape.is(Primitive::Bytes) ? is_one_of(fact.value.text(), {"8388608", "67108864"})
                                    : sql::matches_any(fact.value.text(), kSnowflake.types.no_length);
}

// All the spellings of one type give one shape.
Shape shape_of(const std::string& native) {
  std::optional<Shape> shape = sql::shape_of(native, {}, kSnowflake);
  if (!shape) {
    shape = Shape::any({});
    shape->facts.emplace_back(Feature::Unresolved, native, Span{});
    return *shape;
  }
  walk(*shape, [](Shape& part) {
    if (part.scalar == Scalar::decimal(kSnowflake.limits.digits, 0)) part.scalar = Scalar::integer(0);
    if (part.is(Primitive::Float)) part.scalar.bits = 64;
    if (!part.scalar.is_numeric() && part.scalar.scale == kSnowflake.limits.seconds)
      part.scalar.scale = Scalar::kUnstated;
    std::erase_if(part.facts, [&](const Fact& fact) { return is_no_limit(part, fact); });
  });
  if (shape->is(Primitive::Timestamp) &&
      (native.find("LTZ") != std::string::npos || native.find("LOCAL") != std::string::npos))
    shape->facts.emplace_back(Feature::NativeType, "TIMESTAMP_LTZ", Span{}, std::string(sql::kNativeKey));
  shape->nullable = shape->is(Shape::Kind::Any);
  return *shape;
}

// The value of an expression that is a literal.
std::optional<Value> constant_of(std::string_view expression) {
  if (const std::optional<std::string> number = json_number(expression)) return Value::number(*number);
  if (is_one_of(lower_case(expression), {"true", "false"})) return Value(lower_case(expression) == "true");
  if (expression.size() < 2 || !expression.starts_with('\'') || expression.find('\\') != std::string_view::npos)
    return std::nullopt;
  std::string text = replace_all(expression.substr(1, expression.size() - 2), "''", "'");
  return enclose(text, '\'', '\'') == expression ? std::optional<Value>(std::move(text)) : std::nullopt;
}

void add_annotations(const Row& row, Facts& facts) {
  if (!trim(row[Comment]).empty()) facts.emplace_back(Feature::Description, row[Comment], row.where);
  if (row.flag(Identity) == true) {
    facts.emplace_back(Feature::Generated, true, row.where);
    for (const Cell cell : {IdentityStart, IdentityStep}) {
      if (!is_one_of(row[cell], {"", "1"}))
        facts.emplace_back(Feature::NativeNote, row[cell], row.where, lower_case(kHeadings[cell]));
    }
  } else if (const std::string_view expression = trim(row[Default]); !is_one_of(expression, {"", "NULL"})) {
    if (std::optional<Value> constant = constant_of(expression)) {
      facts.emplace_back(Feature::Default, std::move(*constant), row.where);
    } else {
      facts.emplace_back(Feature::NativeNote, expression, row.where, std::string(sql::native::kCatalogDefault));
    }
  }
}

struct Draft {
  Type table;
  std::vector<int> ordinals;  // of its elements
  bool tells_nullability = true;
};

class ColumnReader {
 public:
  void add(const Row& row) {
    const auto [entry, is_new] = drafts_.try_emplace(subject_at(row, Database));
    Draft& draft = entry->second;
    if (is_new) {
      draft.table.path = entry->first;
      draft.table.name = row[Table];
      draft.table.scope = row[Database] + "." + row[SchemaName];
      draft.table.where = row.where;
      edit_metadata(draft.table) = Value::object({{"database", row[Database]}, {"schema", row[SchemaName]}});
    }
    std::string native = native_type(row);
    const auto [known, is_new_type] = shapes_.try_emplace(native);
    if (is_new_type) known->second = shape_of(native);
    Element& column = draft.table.elements.emplace_back();
    column.name = row[Name];
    column.where = row.where;
    column.shape = known->second;
    walk(column.shape, [&](Node& node) { node.where = row.where; });
    const std::optional<bool> nullable = row.flag(Nullable);
    column.required = nullable == false;
    draft.tells_nullability &= nullable.has_value();
    add_annotations(row, column.facts);
    edit_vendor_metadata(column.facts, kVendor).add("nativeType", std::move(native));
    draft.ordinals.push_back(row.number(Ordinal).value_or(INT32_MAX));
  }

  void finish(Account& account) {
    for (auto& [subject, draft] : drafts_) {
      put_in_order(draft);
      if (draft.tells_nullability) mark_told(draft.table, evidence::kNullability);
      note_approximations(draft.table, account.reading);
      const TypeId id = account.tables[subject] = account.reading.estate.schema.add(std::move(draft.table));
      account.reading.estate.datasets.push_back({id});
    }
  }

 private:
  // Pages may overlap, but two live columns of one name that differ leave no way to tell which is meant.
  static void put_in_order(Draft& draft) {
    std::vector<Element> given = std::exchange(draft.table.elements, {});
    std::unordered_map<std::string_view, const Element*> first;
    std::vector<std::pair<int, std::size_t>> order;
    for (std::size_t at = 0; at < given.size(); ++at) {
      const Element& column = given[at];
      const auto [twin, is_new] = first.try_emplace(column.name, &column);
      if (is_new) {
        order.emplace_back(draft.ordinals[at], at);
      } else if (twin->second->required != column.required || native_of(*twin->second) != native_of(column)) {
        throw InputError(column.where, fmt::format("The column {} is listed twice, and differently. An export of "
                                                   "ACCOUNT_USAGE needs its column DELETED.",
                                                   field_subject(draft.table.path, column.name)));
      }
    }
    std::sort(order.begin(), order.end());
    draft.table.elements.reserve(order.size());
    for (const auto& [ordinal, at] : order) draft.table.elements.push_back(std::move(given[at]));
  }

  static const std::string& native_of(const Element& column) { return metadata_of(column.facts)["nativeType"].text(); }

  static void note_approximations(const Type& table, Reading& reading) {
    for (const Element& column : table.elements) {
      const bool is_unknown = has(column.shape.facts, Feature::Unresolved);
      if (!is_unknown && !has(column.shape.facts, Feature::NativeType)) continue;
      reading.lossiness.push_back(
          {is_unknown ? Cause::TypeUnresolved : Cause::TypeApproximated, field_subject(table.path, column.name),
           fmt::format("Native type '{}' was approximated as {}; the exact native type is preserved in the vendor "
                       "metadata mixin.",
                       native_of(column), pascal_case(reading.estate.schema.describe(column.shape))),
           column.where.position()});
    }
  }

  std::map<std::string, Draft> drafts_;  // by subject, so that the order of the rows does not show
  std::unordered_map<std::string, Shape> shapes_;
};

}  // namespace

void read_columns(Account& account) {
  ColumnReader reader;
  read_rows(kQuery, account.artifacts, [&](const Row& row) { reader.add(row); });
  reader.finish(account);
}

}  // namespace coremodels::snowflake
