#include "formats/sql/read/rules.hpp"

#include <array>

#include "core/model/bounds.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::sql {
namespace {

struct Relation {
  std::string_view name;
  std::string_view mirrored;
  Feature bound;
};
constexpr auto kRelations = std::to_array<Relation>({
    {">=", "<=", Feature::Minimum},
    {">", "<", Feature::ExclusiveMinimum},
    {"<=", ">=", Feature::Maximum},
    {"<", ">", Feature::ExclusiveMaximum},
});

const Relation* relation_named(std::string_view name) {
  const auto* found =
      std::find_if(kRelations.begin(), kRelations.end(), [&](const Relation& row) { return row.name == name; });
  return found != kRelations.end() ? found : nullptr;
}

bool is_constant(const Expression& expression) {
  const Expression& inner = bare(expression);
  return inner.is(Expression::Kind::Number) || inner.is(Expression::Kind::Text) ||
         inner.is(Expression::Kind::Boolean) || inner.is(Expression::Kind::Bits);
}

bool says(const Expression& expression, std::string_view text) {
  return is_constant(expression) && lower_case(bare(expression).text) == text;
}

// The features that hold the least and the greatest of something counted.
struct Counted {
  Feature least;
  Feature greatest;
};

class RuleReader {
 public:
  RuleReader(Values& values, const ColumnFinder& column_of, const Schema& schema, const Dialect& dialect, Span where)
      : values_(values),
        shape_(values.shape),
        column_of_(column_of),
        schema_(schema),
        dialect_(dialect),
        where_(where) {}

  bool read(const Expression& test) {
    const std::vector<Expression>& parts = test.parts;
    if (test.is(Expression::Kind::Call)) return read_call(test);
    if (!test.is(Expression::Kind::Operator)) return false;
    if (test.text == "or") return read_alternatives(parts);
    if (test.text == "and") return read_all(parts.size(), [&](std::size_t at) { return read(parts[at]); });
    if (test.is_operator("is null", 1)) return read_is_null(parts[0]);
    if (test.is_operator("between", 3)) {
      return read_all(2, [&](std::size_t at) { return compare(parts[0], at == 0 ? ">=" : "<=", parts[at + 1]); });
    }
    if (test.text == "in") return is_subject(parts[0]) && allow(shape_, std::span(parts).subspan(1));
    if (parts.size() != 2) return false;
    if (test.text == "<@") return read_subset(parts[0], bare(parts[1]));
    if (test.text.starts_with('~') && test.text != "~~" && dialect_.has(Syntax::TildeMatchesWhole)) return false;
    if (is_one_of(test.text, {"~", "~*", "regexp", "rlike", "like", "~~"})) return match(parts[0], test.text, parts[1]);
    if (!is_constant(parts[0])) return compare(parts[0], test.text, parts[1]);
    const Relation* relation = relation_named(test.text);
    return compare(parts[1], relation != nullptr ? relation->mirrored : test.text, parts[0]);
  }

 private:
  const Shape& base() const { return base_of(shape_, schema_); }
  bool is_text() const { return base().is(Primitive::String); }
  static bool is_number(const Shape& shape) { return shape.is(Shape::Kind::Scalar) && shape.scalar.is_numeric(); }

  // The column, under casts that change no value: those that Postgres adds when it prints a check.
  bool is_subject(const Expression& expression) const {
    if (expression.is_operator("collate", 1)) return is_subject(expression.parts[0]);
    if (!expression.is(Expression::Kind::Cast)) return column_of_(expression) != nullptr;
    const bool widens = is_number(base()) ? is_one_of(expression.text, {"numeric", "double precision"})
                                          : is_text() && is_one_of(expression.text, {"text", "bpchar"});
    return widens && is_subject(expression.parts[0]);
  }

  bool is_call_on_subject(const Expression& call, std::initializer_list<std::string_view> names) const {
    return call.is_call(names, 1) && is_subject(call.parts[0]);
  }

  bool add(Shape& shape, Feature feature, Value value) const {
    shape.facts.emplace_back(feature, std::move(value), where_);
    return true;
  }

  bool read_all(std::size_t count, const std::function<bool(std::size_t)>& read_one) {
    const Values before = values_;
    std::size_t at = 0;
    while (at < count && read_one(at)) ++at;
    if (at < count) values_ = before;
    return at == count;
  }

  // `IS NULL OR` adds nothing, since null passes any check.
  bool read_alternatives(const std::vector<Expression>& parts) {
    std::vector<const Expression*> tests;
    gather_alternatives(parts, tests);
    if (tests.size() == 1) return read(*tests.front());
    std::vector<Expression> constants;
    for (const Expression* test : tests) {
      if (!test->is_operator("=", 2) || !is_subject(test->parts[0])) return false;
      constants.push_back(test->parts[1]);
    }
    return allow(shape_, constants);
  }

  void gather_alternatives(const std::vector<Expression>& parts, std::vector<const Expression*>& tests) const {
    for (const Expression& part : parts) {
      if (part.is(Expression::Kind::Operator) && part.text == "or") {
        gather_alternatives(part.parts, tests);
      } else if (!part.is_operator("is null", 1) || !is_subject(part.parts[0])) {
        tests.push_back(&part);
      }
    }
  }

  bool read_is_null(const Expression& tested) {
    if (shape_.is(Shape::Kind::List) && tested.is_call({"array_position"}, 2) && is_subject(tested.parts[0]) &&
        bare(tested.parts[1]).is(Expression::Kind::Null)) {
      shape_.item().nullable = false;
      return true;
    }
    if (!is_subject(tested) || !shape_.is(Primitive::String)) return false;
    values_ = {Shape::null(shape_.where)};
    return true;
  }

  bool read_call(const Expression& call) {
    if (is_call_on_subject(call, {"json_valid", "isvalidjson"})) return become_json(true);
    if (call.is_call({"regexp_matches", "match"}, 2) && dialect_.nests())
      return match(call.parts[0], "~", call.parts[1]);
    const bool has_flags = call.is_call({"regexp_like"}, 3);
    if (has_flags ? !says(call.parts[2], "c") : !call.is_call({"regexp_like"}, 2)) return false;
    return match(call.parts[0], has_flags || dialect_.has(Syntax::MatchesMindCase) ? "~" : "regexp", call.parts[1]);
  }

  // SQL Server takes only an object or an array for JSON.
  bool become_json(bool may_be_null) {
    const bool is_unbounded_text = shape_.is(Primitive::String) && shape_.facts.empty() && !values_.labels;
    if (!is_unbounded_text) return false;
    shape_ = Shape::any(shape_.where);
    shape_.nullable = may_be_null;
    return true;
  }

  bool read_json_kind(const Expression& kind) {
    if (!shape_.is(Shape::Kind::Any) || !shape_.facts.empty() || (!says(kind, "array") && !says(kind, "object"))) {
      return false;
    }
    shape_ = says(kind, "array") ? Shape::list(shape_, shape_.where) : Shape::map(shape_, shape_.where);
    return true;
  }

  bool read_subset(const Expression& list, const Expression& allowed) {
    const bool drops_nulls = list.is_call({"array_remove"}, 2) && bare(list.parts[1]).is(Expression::Kind::Null);
    if (!shape_.is(Shape::Kind::List) || !is_subject(drops_nulls ? list.parts[0] : list) || !is_array(allowed) ||
        !allow(shape_.item(), allowed.parts)) {
      return false;
    }
    shape_.item().nullable &= drops_nulls;
    return true;
  }

  static bool is_array(const Expression& expression) {
    return expression.is(Expression::Kind::Call) && expression.text == "array";
  }

  bool allow(Shape& shape, std::span<const Expression> constants) {
    Value allowed = Value::array();
    for (const Expression& constant : constants) {
      std::optional<Value> value = is_constant(constant) ? value_of(constant, shape, schema_) : std::nullopt;
      if (!value || !base_of(shape, schema_).is(Shape::Kind::Scalar)) return false;
      allowed.push(std::move(*value));
    }
    if (constants.empty() || values_.labels) return false;
    const auto truths = std::count_if(allowed.items().begin(), allowed.items().end(), std::mem_fn(&Value::is_true));
    if (truths > 0 && truths < std::ssize(allowed.items())) return true;  // both booleans
    if (!dialect_.has_booleans() && shape.is(Primitive::Integer) && shape.facts.empty() &&
        compact_json(allowed) == "[0,1]") {
      shape.scalar = {Primitive::Boolean};
      return true;
    }
    if (!shape.is(Primitive::String) || has(shape.facts, Feature::NativeType))
      return add(shape, Feature::AllowedValues, allowed);
    values_.labels = allowed.texts();
    return true;
  }

  bool match(const Expression& tested, std::string_view how, const Expression& text) {
    // Where none is written, the server's own way to match is not known.
    if (dialect_.nests() && dialect_.conditions.matches.empty() && how != "like") return false;
    if (!is_subject(tested) || !is_text() || !bare(text).is(Expression::Kind::Text)) return false;
    const bool is_like = how == "like" || how == "~~";
    const auto pattern =
        is_like ? pattern_of_like(bare(text).text, dialect_) : pattern_of_regex(bare(text).text, dialect_);
    const bool minds_case = how == "~" || (how != "~*" && dialect_.has(Syntax::MatchesMindCase));
    if (!pattern || (!minds_case && !is_blind_to_case(*pattern))) return false;
    if (pattern != kUuidPattern || shape_.facts.size() != 1 ||
        greatest_count(shape_.facts, Feature::MaxLength) != kUuidLength) {
      return add(shape_, Feature::Pattern, *pattern);
    }
    shape_ = Shape::of({Primitive::Uuid}, shape_.where);
    return true;
  }

  bool compare(const Expression& left, std::string_view relation, const Expression& right) {
    if (is_subject(left)) return compare_subject(relation, right);
    if (!is_constant(right)) return false;
    if (is_call_on_subject(left, {"all"})) return shape_.is(Shape::Kind::List) && bound(shape_.item(), relation, right);
    if (is_call_on_subject(left, {"jsonb_typeof", "json_typeof", "json_type"}))
      return relation == "=" && read_json_kind(right);
    if (is_call_on_subject(left, {"isjson"})) {
      return (relation == "=" ? says(right, "1") : relation == ">" && says(right, "0")) && become_json(false);
    }
    if (left.is_operator("%", 2) || left.is_operator("mod", 2) || left.is_call({"mod"}, 2)) {
      const std::optional<Value> step = number_in(left.parts[1]);
      const bool is_positive = step && Number(step->text()) > Number("0");
      return relation == "=" && says(right, "0") && is_subject(left.parts[0]) && is_number(base()) && is_positive &&
             add(shape_, Feature::MultipleOf, *step);
    }
    const std::optional<Counted> counted = counted_by(left);
    const std::optional<Value> number = number_in(right);
    const std::optional<std::int64_t> count = number ? number->integer() : std::nullopt;
    return counted && count && bound_count(*counted, relation, *count);
  }

  bool compare_subject(std::string_view relation, const Expression& right) {
    if (relation == "<>") return is_text() && says(right, "") && add(shape_, Feature::MinLength, 1);
    if (relation != "=") return bound(shape_, relation, right);
    if (!right.is_call({"any"}, 1)) return allow(shape_, {&right, 1});
    return is_array(bare(right.parts[0])) && allow(shape_, bare(right.parts[0]).parts);
  }

  std::optional<Value> number_in(const Expression& constant) const {
    return is_constant(constant) ? value_of(constant, Shape::of({Primitive::Decimal}, where_), schema_) : std::nullopt;
  }

  bool bound(Shape& shape, std::string_view name, const Expression& limit) {
    const Relation* relation = relation_named(name);
    std::optional<Value> number = number_in(limit);
    return relation != nullptr && number && is_number(base_of(shape, schema_)) &&
           add(shape, relation->bound, std::move(*number));
  }

  std::optional<Counted> counted_by(const Expression& call) const {
    constexpr Counted kLength{Feature::MinLength, Feature::MaxLength};
    const bool is_map = base().is(Shape::Kind::Map);
    if (base().is(Primitive::Bytes) && is_call_on_subject(call, {"octet_length", "length", "datalength"}))
      return kLength;
    if (base().is_container() && is_call_on_subject(call, {"cardinality", "jsonb_array_length", "json_array_length",
                                                           "json_length", "len", "length", "size", "array_size"})) {
      return is_map ? Counted{Feature::MinEntries, Feature::MaxEntries} : Counted{Feature::MinItems, Feature::MaxItems};
    }
    const bool counts = is_call_on_subject(call, {"char_length", "character_length", "len", "lengthutf8",
                                                  dialect_.has(Syntax::LengthCountsBytes) ? "" : "length"});
    return is_text() && (counts || counts_with_spaces(call)) ? std::optional(kLength) : std::nullopt;
  }

  // LEN(x + '.') - 1
  bool counts_with_spaces(const Expression& difference) const {
    if (!difference.is_operator("-", 2) || !says(difference.parts[1], "1") ||
        !difference.parts[0].is_call({"len"}, 1)) {
      return false;
    }
    const Expression& joined = difference.parts[0].parts[0];
    return joined.is_operator("+", 2) && is_subject(joined.parts[0]) && says(joined.parts[1], ".");
  }

  bool bound_count(Counted counted, std::string_view relation, std::int64_t count) {
    if (count < (relation == "<" ? 1 : 0) || count == INT64_MAX ||
        (relation != "=" && relation_named(relation) == nullptr)) {
      return false;
    }
    if (relation[0] != '<') add(shape_, counted.least, count + (relation == ">" ? 1 : 0));
    if (relation[0] == '>') return true;
    const std::int64_t most =
        std::min(count - (relation == "<" ? 1 : 0), greatest_count(shape_.facts, counted.greatest).value_or(INT64_MAX));
    take(shape_.facts, counted.greatest);
    return add(shape_, counted.greatest, most);
  }

  Values& values_;
  Shape& shape_;
  const ColumnFinder& column_of_;
  const Schema& schema_;
  const Dialect& dialect_;
  Span where_;
};

// The column that `CASE WHEN x IS NULL THEN 0 ELSE 1 END` or `(x IS NOT NULL)::int` counts.
const Expression* column_counted_by(const Expression& term) {
  const Expression& inner = bare(term);
  const Expression& test = inner.is(Expression::Kind::Case) ? inner.parts[0] : inner;
  const bool is_set = test.is_operator("is not null", 1);
  if (!inner.is(Expression::Kind::Case)) return is_set ? test.parts.data() : nullptr;
  const bool counts = says(inner.parts[is_set ? 1 : 2], "1") && says(inner.parts[is_set ? 2 : 1], "0");
  return counts && (is_set || test.is_operator("is null", 1)) ? test.parts.data() : nullptr;
}

bool gather_counted(const Expression& sum, std::vector<const Expression*>& columns) {
  if (!sum.is(Expression::Kind::Operator) || sum.text != "+")
    return columns.emplace_back(column_counted_by(sum)) != nullptr;
  return std::all_of(sum.parts.begin(), sum.parts.end(),
                     [&](const Expression& term) { return gather_counted(term, columns); });
}

}  // namespace

bool apply_condition(const Expression& condition, Values& values, const ColumnFinder& column_of, const Schema& schema,
                     const Dialect& dialect) {
  return RuleReader(values, column_of, schema, dialect, condition.tokens.front().where).read(condition);
}

std::optional<Alternatives> alternatives_in(const Expression& condition) {
  Alternatives found{.needs_one = condition.is_operator("=", 2)};
  if ((!found.needs_one && !condition.is_operator("<=", 2)) || !says(condition.parts[1], "1")) return std::nullopt;
  const Expression& count = condition.parts[0];
  if (!count.is(Expression::Kind::Call) || count.text != "num_nonnulls") {
    return gather_counted(count, found.columns) ? std::optional(found) : std::nullopt;
  }
  for (const Expression& column : count.parts) found.columns.push_back(&column);
  return found;
}

}  // namespace coremodels::sql
