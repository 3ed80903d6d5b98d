#include "formats/sql/type_names.hpp"

#include <fmt/core.h>

#include <charconv>
#include <map>

#include "core/model/bounds.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::sql {
namespace {

constexpr int kDeepest = 16;

// `INT(11) UNSIGNED` is the name `int`, the argument `11`, and a sign.
struct Parts {
  std::string name;
  std::vector<std::string> arguments;
  bool is_unsigned = false;

  std::optional<int> number(std::size_t at) const {
    if (at >= arguments.size()) return std::nullopt;
    const std::string_view text = trim(arguments[at]);
    int value = 0;
    const bool is_number = std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc();
    return is_number ? std::optional(value) : std::nullopt;
  }
};

// Takes the first brackets out of `text`, and returns what stands between their commas.
std::vector<std::string> take_arguments(std::string& text) {
  const std::size_t open = text.find_first_of("(<");
  if (open == std::string::npos) return {};
  std::vector<std::string> arguments(1);
  std::size_t at = open + 1;
  for (int depth = 1; at < text.size(); ++at) {
    if (text[at] == '(' || text[at] == '<') ++depth;
    if ((text[at] == ')' || text[at] == '>') && --depth == 0) break;
    if (text[at] == ',' && depth == 1) {
      arguments.emplace_back();
    } else {
      arguments.back() += text[at];
    }
  }
  text.replace(open, at + 1 - open, 1, ' ');
  return arguments;
}

Parts parts_of(std::string_view type_name) {
  Parts parts;
  std::string text = lower_case(type_name);
  parts.arguments = take_arguments(text);
  std::erase_if(text, [](char c) { return c == '"' || c == '`' || c == '[' || c == ']'; });
  std::replace_if(text.begin(), text.end(), is_space, ' ');
  for (const std::string& word : split(text.substr(text.rfind('.') + 1), ' ')) {
    if (is_one_of(word, {"unsigned", "zerofill"})) {
      parts.is_unsigned = true;
    } else if (!word.empty() && word != "signed" && parts.name != "interval") {
      parts.name += parts.name.empty() ? word : " " + word;
    }
  }
  return parts;
}

// The item type of `text[]`, `int[3]` or `integer ARRAY`.
std::optional<std::string_view> item_of_array(std::string_view text) {
  constexpr std::string_view kWord = " array";
  const std::size_t open = text.find_last_not_of("0123456789 ", text.size() - 2);
  const bool has_brackets = text.size() > 2 && text.ends_with(']') && open != std::string_view::npos && open > 0 &&
                            text[open] == '[' && text[open - 1] != '.';
  if (has_brackets) text = trim(text.substr(0, open));
  if (lower_case(text).ends_with(kWord)) return text.substr(0, text.size() - kWord.size());
  return has_brackets ? std::optional(text) : std::nullopt;
}

const Meaning* meaning_of(std::string_view name, const Dialect& dialect) {
  static const auto kByName = [] {
    std::multimap<std::string, std::pair<const Dialect*, const Meaning*>, std::less<>> by_name;
    for (const Dialect* row : kDialects) {
      for (const Meaning& meaning : row->types.read) {
        for (std::string& one : split(meaning.names, '|')) by_name.emplace(std::move(one), std::pair(row, &meaning));
      }
    }
    return by_name;
  }();
  const Meaning* common = nullptr;
  for (auto [at, end] = kByName.equal_range(name); at != end; ++at) {
    const auto [row, meaning] = at->second;
    if (row == &dialect) return meaning;
    if (row == &kStandard) common = meaning;
  }
  return common;
}

class Reader {
 public:
  Reader(Span where, const Dialect& dialect) : where_(where), dialect_(dialect) {}

  std::optional<Shape> read(std::string_view type_name, int depth) const {
    type_name = trim(type_name);
    if (depth > kDeepest) return std::nullopt;
    if (const auto item = item_of_array(type_name)) {
      std::optional<Shape> shape = read(*item, depth + 1);
      if (!shape) return std::nullopt;
      shape->nullable = true;
      return Shape::list(std::move(*shape), where_);
    }
    Parts parts = parts_of(type_name);
    if (dialect_.types.read_as != nullptr) parts = {std::string(dialect_.types.read_as(parts.name)), parts.arguments};
    const Meaning* meaning = meaning_of(parts.name, dialect_);
    if (meaning == nullptr) return std::nullopt;
    if (meaning->family == Family::Wrapper)
      return parts.arguments.empty() ? std::nullopt : read(parts.arguments.back(), depth + 1);
    Shape shape = meaning->family < Family::Any ? scalar(parts, *meaning) : container(parts, *meaning, depth);
    const bool is_bit_field = meaning->family == Family::Bits && !shape.is(Primitive::Boolean);
    if (meaning->is_near || is_bit_field) {
      shape.facts.emplace_back(Feature::NativeType, type_name, where_, std::string(kNativeKey)).explanation =
          fmt::format("The type '{}' has no equal here, so the nearest stands in.", abbreviate(type_name, 80));
    }
    return shape;
  }

 private:
  Shape container(const Parts& parts, const Meaning& meaning, int depth) const {
    if (meaning.family == Family::Any) return Shape::any(where_);
    Shape item = Shape::any(where_);
    if (is_one_of(parts.name, {"vector", "halfvec", "hstore"})) {
      item = Shape::of(meaning.scalar, where_);
    } else if (!meaning.is_near && parts.name != "object" && !parts.arguments.empty()) {
      item = read(parts.arguments.back(), depth + 1).value_or(item);
    }
    return meaning.family == Family::List ? Shape::list(std::move(item), where_) : Shape::map(std::move(item), where_);
  }

  Shape scalar(const Parts& parts, const Meaning& meaning) const {
    Shape shape = Shape::of(with_arguments(parts, meaning), where_);
    if (meaning.family == Family::Sized) {
      const int length = parts.arguments.empty() ? meaning.length : parts.number(0).value_or(0);
      if (length > 0) shape.facts.emplace_back(Feature::MaxLength, length, where_);
    }
    if (parts.is_unsigned && shape.is(Primitive::Integer)) {
      shape.scalar.is_unsigned = true;
    } else if (parts.is_unsigned && shape.scalar.is_numeric()) {
      shape.facts.emplace_back(Feature::Minimum, 0, where_);
    }
    return shape;
  }

  Scalar with_arguments(const Parts& parts, const Meaning& meaning) const {
    constexpr int kSingleMantissa = 24;
    constexpr int kMostDigits = 1000;
    constexpr int kFinestSeconds = 9;
    Scalar scalar = meaning.scalar;
    const std::optional<int> first = parts.number(0);
    if (!first || *first < 0 || *first > kMostDigits) return scalar;
    const bool is_flag =
        parts.name == "tinyint" && *first == 1 && !parts.is_unsigned && !scalar.is_unsigned && !dialect_.nests();
    if (is_flag) return {Primitive::Boolean};
    if (meaning.family == Family::Seconds) scalar.scale = *first;
    if (meaning.family == Family::Thirds) scalar.scale = std::min((*first + 2) / 3 * 3, kFinestSeconds);
    if (meaning.family == Family::Scale) scalar.scale = std::min(*first, scalar.precision);
    if (meaning.family == Family::Bits && *first > 1) return Scalar::integer(64, true);
    if (meaning.family == Family::Mantissa && parts.arguments.size() == 1) {
      return Scalar::floating(*first <= kSingleMantissa ? 32 : 64);
    }
    if (meaning.family != Family::Digits || *first == 0) return scalar;
    // A scale may be negative, or more than the precision; the nearest ordinary decimal then holds all its values.
    const int scale = std::clamp(parts.number(1).value_or(0), -kMostDigits, kMostDigits);
    return Scalar::decimal(std::max(*first - std::min(scale, 0), scale), std::max(scale, 0));
  }

  Span where_;
  const Dialect& dialect_;
};

std::string integer_name(const Scalar& scalar) {
  if (holds(Scalar::integer(16), scalar)) return "SMALLINT";
  if (holds(Scalar::integer(32), scalar)) return "INTEGER";
  return scalar == Scalar::integer(64, true) ? "DECIMAL(20,0)" : "BIGINT";
}

}  // namespace

std::optional<Shape> shape_of(std::string_view type_name, Span where, const Dialect& dialect) {
  return Reader(where, dialect).read(type_name, 0);
}

void settle_defaults(Shape& shape, const Dialect& dialect) {
  const Types& types = dialect.types;
  if (types.any_integer.holds.bits == 0 && shape.scalar == Scalar::decimal(dialect.limits.digits, 0))
    shape.scalar = types.any_integer.holds;
  const std::string_view unlimited = shape.is(Primitive::Bytes) ? types.no_byte_length : types.no_length;
  std::erase_if(shape.facts, [&](const Fact& fact) {
    return fact.feature == Feature::MaxLength && matches_any(fact.value.text(), unlimited);
  });
}

std::optional<Shape> stored_shape_of(std::string_view type_name, Span where, const Dialect& dialect) {
  std::optional<Shape> shape = shape_of(type_name, where, dialect);
  if (!shape || !dialect.nests()) return shape;
  walk(*shape, [&](Shape& part) {
    settle_defaults(part, dialect);
    const bool has_seconds = part.is(Primitive::Time) || part.is(Primitive::Timestamp);
    if (has_seconds && part.scalar.scale == Scalar::kUnstated) part.scalar.scale = dialect.limits.seconds;
  });
  return shape;
}

bool is_wrapper(std::string_view type_name, const Dialect& dialect) {
  const Meaning* meaning = meaning_of(lower_case(type_name), dialect);
  return meaning != nullptr && meaning->family == Family::Wrapper;
}

std::optional<std::int64_t> bytes_by_prefix(std::string_view name, const Dialect& dialect) {
  constexpr std::array<std::pair<std::string_view, int>, 3> kSizes{
      {{"tiny", 255}, {"", 65'535}, {"medium", 16'777'215}}};
  if (dialect.types.sized_by_prefix.empty()) return std::nullopt;
  for (const auto& [prefix, bytes] : kSizes) {
    if (name.starts_with(prefix) && matches_any(name.substr(prefix.size()), dialect.types.sized_by_prefix))
      return bytes;
  }
  return std::nullopt;
}

std::string standard_name(const Shape& shape) {
  const Scalar& scalar = shape.scalar;
  const std::optional<std::int64_t> length = greatest_count(shape.facts, Feature::MaxLength);
  const std::string seconds = scalar.scale == Scalar::kUnstated ? "" : fmt::format("({})", scalar.scale);
  const std::string zone = scalar.zoned ? " WITH TIME ZONE" : "";
  switch (scalar.kind) {
    case Primitive::String: return length > 0 ? fmt::format("VARCHAR({})", *length) : "TEXT";
    case Primitive::Bytes: return length > 0 ? fmt::format("VARBINARY({})", *length) : "BLOB";
    case Primitive::Boolean: return "BOOLEAN";
    case Primitive::Integer: return integer_name(scalar);
    case Primitive::Float: return scalar.bits == 0 ? "NUMERIC" : scalar.bits == 32 ? "REAL" : "DOUBLE PRECISION";
    case Primitive::Decimal:
      return scalar.precision > 0 ? fmt::format("DECIMAL({},{})", scalar.precision, scalar.scale) : "NUMERIC";
    case Primitive::Uuid: return "UUID";
    case Primitive::Date: return "DATE";
    case Primitive::Time: return "TIME" + seconds + zone;
    case Primitive::Timestamp: return "TIMESTAMP" + seconds + zone;
    default: return "INTERVAL";
  }
}

}  // namespace coremodels::sql
