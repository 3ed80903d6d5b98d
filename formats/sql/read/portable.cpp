#include "core/text/strings.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/read/pieces.hpp"
#include "formats/sql/read/rules.hpp"

namespace coremodels::sql {
namespace {

// Text is left out, but for the values of an enum: servers differ in how they compare it.
class PortableWriter {
 public:
  PortableWriter(const ColumnFinder& column_of, const std::function<std::string(const Expression&)>& name_of,
                 const Schema& schema)
      : column_of_(column_of), name_of_(name_of), schema_(schema) {}

  bool condition(const Expression& test) {
    const std::vector<Expression>& parts = test.parts;
    if (is_boolean(test)) return column(test) && text(" = ") && boolean(true);
    if (!test.is(Expression::Kind::Operator)) return false;
    if (test.text == "and" || test.text == "or") {
      return joined(parts, test.text, [&](const Expression& part) { return enclosed(part); });
    }
    if (test.is_operator("not", 1)) return text("NOT (") && condition(parts[0]) && text(")");
    if (test.text.starts_with("is ")) return column(parts[0]) && text(" " + upper_case(test.text));
    const auto like_first = [&](const Expression& part) { return operand(part, parts[0]); };
    if (test.is_operator("between", 3)) {
      return like_first(parts[0]) && text(" BETWEEN ") && joined(std::span(parts).subspan(1), "and", like_first);
    }
    if (parts.size() > 1 && (test.text == "in" || test.text == "not in")) {
      return like_first(parts[0]) && text(" " + upper_case(test.text) + " (") &&
             joined(std::span(parts).subspan(1), ",", like_first) && text(")");
    }
    const bool orders = is_one_of(test.text, {"<", "<=", ">", ">="}) && !is_enum(parts[0]);
    return parts.size() == 2 && (orders || is_one_of(test.text, {"=", "<>"})) && joined(parts, test.text, like_first);
  }

  Value pieces = Value::array();

 private:
  bool text(std::string_view more) {
    add_text(pieces, more);
    return true;
  }

  bool boolean(bool truth) {
    pieces.push(native::Piece::of_truth(truth));
    return true;
  }

  // Postgres prints a varchar with a cast to text.
  const Values* values_of(const Expression& expression) const {
    const bool is_idle = expression.is(Expression::Kind::Cast) && expression.text == "text";
    const Values* values = column_of_(is_idle ? expression.parts[0] : expression);
    return values != nullptr && (!is_idle || values->labels) ? values : nullptr;
  }

  bool column(const Expression& expression) {
    if (values_of(expression) == nullptr) return false;
    pieces.push(native::Piece::of_column(name_of_(bare(expression))));
    return true;
  }

  const Shape* shape_of(const Expression& expression) const {
    const Values* values = values_of(expression);
    return values != nullptr ? &base_of(values->shape, schema_) : nullptr;
  }

  bool is_boolean(const Expression& expression) const {
    const Shape* shape = shape_of(expression);
    return shape != nullptr && shape->is(Primitive::Boolean);
  }

  bool is_enum(const Expression& expression) const {
    const Shape* shape = shape_of(expression);
    return shape != nullptr && !shape->is_container() &&
           (values_of(expression)->labels || schema_.taxonomy_of(*shape) != nullptr);
  }

  bool enclosed(const Expression& test) {
    const bool is_compound = test.text == "and" || test.text == "or";
    return is_compound ? text("(") && condition(test) && text(")") : condition(test);
  }

  bool joined(std::span<const Expression> parts, std::string_view between,
              const std::function<bool(const Expression&)>& write) {
    return std::all_of(parts.begin(), parts.end(), [&](const Expression& part) {
      if (&part != parts.data()) text((between == "," ? "" : " ") + upper_case(between) + " ");
      return write(part);
    });
  }

  // A value of the same kind as `first`, which it is compared with.
  bool operand(const Expression& value, const Expression& first) {
    const Shape* like = shape_of(first);
    if (like == nullptr || (like->is(Shape::Kind::Scalar) && like->scalar.is_numeric())) return number(value);
    const bool is_moment = like->is(Primitive::Date) || like->is(Primitive::Timestamp) || like->is(Primitive::Time);
    if (const Shape* shape = shape_of(value)) {
      const bool is_alike = shape->is(like->scalar.kind) && shape->scalar.zoned == like->scalar.zoned;
      const bool compares = is_moment || like->is(Primitive::Uuid) || like->is(Primitive::Boolean);
      return (compares ? is_alike : &value == &first && is_enum(first)) && column(value);
    }
    const std::optional<Value> constant = value_of(value, *like, schema_);
    if (constant && constant->is_boolean() && is_boolean(first)) return boolean(constant->is_true());
    const bool compares_alike = is_enum(first) || (is_moment && !like->scalar.zoned);
    if (!constant || !constant->is_string() || !compares_alike) return false;
    const std::string& spelled = constant->text();
    const auto is_plain = [](char c) { return is_word_character(c) || c == '-' || c == ':' || c == '.' || c == ' '; };
    return std::all_of(spelled.begin(), spelled.end(), is_plain) && text("'" + spelled + "'");
  }

  bool number(const Expression& value) {
    constexpr std::size_t kMostDigits = 30;
    if (bare(value).is(Expression::Kind::Number))
      return bare(value).text.size() <= kMostDigits && text(bare(value).text);
    if (value.is(Expression::Kind::Operator) && value.parts.size() > 1 && is_one_of(value.text, {"+", "-", "*"})) {
      return text("(") && joined(value.parts, value.text, [&](const Expression& part) { return number(part); }) &&
             text(")");
    }
    const Shape* shape = shape_of(value);
    return shape != nullptr && shape->is(Shape::Kind::Scalar) && shape->scalar.is_numeric() && column(value);
  }

  const ColumnFinder& column_of_;
  const std::function<std::string(const Expression&)>& name_of_;
  const Schema& schema_;
};

}  // namespace

std::optional<Value> portable_form(const Expression& condition, const ColumnFinder& column_of,
                                   const std::function<std::string(const Expression&)>& name_of, const Schema& schema) {
  PortableWriter writer(column_of, name_of, schema);
  return writer.condition(condition) ? std::optional(std::move(writer.pieces)) : std::nullopt;
}

}  // namespace coremodels::sql
