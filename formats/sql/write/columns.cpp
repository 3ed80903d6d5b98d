#include <fmt/core.h>

#include "core/model/bounds.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/read/values.hpp"
#include "formats/sql/write/clauses.hpp"
#include "formats/sql/write/physical.hpp"

namespace coremodels::sql {
namespace {

// The server's own words for one of the meanings in native.hpp.
std::string default_meaning(std::string_view meaning, const Column& column, const Defaults& defaults) {
  const Scalar& holds = column.type.holds;
  if (column.type.kind != ColumnType::Kind::Scalar || column.type.is_array || meaning.empty()) return "";
  if (meaning == native::kNewUuid) {
    const bool fits = holds.kind == Primitive::Uuid ||
                      (holds.kind == Primitive::String && column.type.length.value_or(kUuidLength) >= kUuidLength);
    return std::string(fits ? defaults.new_uuid : "");
  }
  if (meaning == native::kToday) return std::string(defaults.today);
  if (!column.element->shape.is(Primitive::Timestamp)) return "";
  // An instant in a column with no zone is written in UTC.
  const bool is_utc = meaning == native::kUtcNow || column.element->shape.scalar.zoned;
  return spell(holds.zoned ? defaults.zoned_now
               : is_utc    ? defaults.utc_now
                           : defaults.now,
               std::to_string(holds.scale));
}

class ColumnWriter {
 public:
  ColumnWriter(Layout& layout, Pieces& pieces, const Table& table, Column& column)
      : layout_(layout),
        tally_(layout.tally),
        pieces_(pieces),
        table_(table),
        column_(column),
        facts_(column.element != nullptr ? column.element->facts : table.type->facts),
        shape_(column.element != nullptr ? column.element->shape : table.type->aliased),
        spelled_(layout.spelling_of(facts_)) {}

  ColumnText write() {
    auto [leading, trailing, closing] = own_clauses();
    leading.insert(0, column_.type.collation);
    const std::string initial = initial_value();
    ColumnText text{.closing = closing, .has_default = initial.starts_with(" DEFAULT")};
    const Fact* stated = find(facts_, Feature::Spelling, kStatedName);
    if (stated != nullptr && column_.type.kind != ColumnType::Kind::Json &&
        column_.type.length != greatest_count(shape_.facts, Feature::MaxLength))
      stated = nullptr;  // a key has cut it
    text.definition = spaced(column_.own_type    ? *column_.own_type
                             : stated != nullptr ? stated->value.text()
                                                 : spell_type(layout_, table_, column_)) +
                      leading;
    text.definition += layout_.dialect.has(Syntax::DefaultFirst) ? initial + nullability() : nullability() + initial;
    text.definition += trailing;
    text.checks = column_.own_type || column_.element == nullptr ? own_checks() : checks();
    column_.is_checked |= !text.checks.empty();
    return text;
  }

 private:
  // Those before NOT NULL and the default, those after, and those after the comment.
  std::array<std::string, 3> own_clauses() {
    std::array<std::string, 3> clauses;
    for (const Fact& fact : facts_) {
      if (!layout_.is_native || !native::is(fact, native::kClause)) continue;
      const std::optional<std::string> sql = pieces_.text(native::Clause{fact.value}.sql(), table_);
      if (!sql) continue;
      const std::string word = lower_case(sql->substr(0, sql->find_first_of(" (")));
      const std::string_view first = layout_.dialect.words.leading_clauses;
      const bool leads = first.empty() || fact.feature == Feature::NativeConstraint || matches_any(word, first);
      clauses[matches_any(word, layout_.dialect.words.closing_clauses) ? 2 : leads ? 0 : 1] += spaced(*sql);
      tally_.keep(fact);
    }
    return clauses;
  }

  std::string nullability() const {
    const Dialect& dialect = layout_.dialect;
    if (!column_.own_type && (!dialect.nesting.nullable.empty() || is_never_null(column_, dialect))) return "";
    const Value* stated = spelled_.nullable();
    if (stated != nullptr && !stated->is_true()) return " NOT NULL";
    const bool is_required = column_.element != nullptr && is_not_null(*column_.element);
    if (!is_required) return stated != nullptr ? " NULL" : "";
    // Its type, its key or a check says so, and a computed column may not.
    const bool is_implied =
        column_.own_type == "" ||
        (column_.own_type && (dialect.has(Syntax::RowIds) || dialect.has(Ability::ChecksRefuseNull))) ||
        layout_.schema.target_of(shape_, Type::Kind::Alias) != nullptr;
    return is_implied ? "" : " NOT NULL";
  }

  std::string initial_value() {
    const Fact* generated = find(facts_, Feature::Generated);
    if (std::optional<std::string> own = own_initial_value()) {
      if (generated != nullptr) tally_.keep(*generated);
      return *own;
    }
    if (column_.element == nullptr) return "";
    if (!column_.is_counter) {
      const std::string clause = default_clause();
      return clause.empty() ? refusal_of_absence() : clause;
    }
    tally_.keep(*generated);
    if (defaults_.counters == Defaults::Counters::LoneKey) return "";
    // Identity columns are integers that are never null.
    const bool is_identity =
        column_.type.holds.kind == Primitive::Integer && is_not_null(*column_.element) && !defaults_.counter.empty();
    if (defaults_.counters == Defaults::Counters::Integers && !is_identity)
      return " DEFAULT " + pieces_.counter_for(table_, column_);
    return " " + std::string(defaults_.counter);
  }

  // A default of null makes the server refuse a row that leaves the enum out.
  std::string refusal_of_absence() {
    const bool is_filled_in = layout_.dialect.extents.fills_in_enums && column_.type.kind == ColumnType::Kind::Enum;
    if (!is_filled_in || column_.own_type || column_.takes_null) return "";
    if (layout_.is_exact()) return " DEFAULT (NULL)";
    tally_.note(*column_.element, Cause::RequiredNotEnforced,
                fmt::format("{} gives a row that leaves it out the first value of the enum.", layout_.dialect.title));
    return "";
  }

  std::optional<std::string> own_initial_value() {
    if (spelled_.is_serial()) return "";
    const Fact* generator = layout_.own(facts_, native::kGenerator);
    const Fact* initial = generator != nullptr ? generator : layout_.own(facts_, native::kInitial);
    const auto sql =
        initial != nullptr ? pieces_.text(native::Clause{initial->value}.sql(), table_, &column_) : std::nullopt;
    if (!sql) return std::nullopt;
    tally_.keep(*initial);
    if (const Fact* constant = find(facts_, Feature::Default)) tally_.keep(*constant);
    if (initial == generator) return spaced(*sql);
    return spaced(layout_.constraint(table_, *initial, native::Clause{initial->value}.name(), "", "DEFAULT " + *sql));
  }

  std::string default_clause() {
    const Element& element = *column_.element;
    const Fact* given = find(facts_, Feature::Default);
    if (given == nullptr) return computed_default();
    if (given->value.is_null() && !is_not_null(element)) {
      tally_.keep(*given);
      return "";
    }
    // A default would set one alternative of a choice beside the one that is given.
    if (!element.choice.empty()) return "";
    const auto literal = default_literal(given->value, column_, layout_);
    if (literal) tally_.keep(*given);
    return literal ? " DEFAULT " + *literal : "";
  }

  std::string computed_default() {
    if (const Fact* printed = find(facts_, Feature::NativeNote, native::kCatalogDefault)) {
      if (!matches_any(lower_case(printed->value.text()), defaults_.calls)) return "";
      tally_.keep(*printed);
      return " DEFAULT " + upper_case(printed->value.text());
    }
    const Fact* initial = layout_.is_from_sql ? native::find(facts_, native::kInitial) : nullptr;
    if (initial == nullptr) return "";
    const native::Clause clause{initial->value};
    const std::string sql =
        clause.meaning().empty() ? wall_clock_default(clause) : default_meaning(clause.meaning(), column_, defaults_);
    if (sql.empty()) return "";
    tally_.keep(*initial);
    return " DEFAULT " + sql;
  }

  // An instant that states no offset is in the session's time zone, here as it was there.
  std::string wall_clock_default(const native::Clause& clause) const {
    const Fact* origin = native::find(layout_.schema.facts, native::kDialect);
    if (!shape_.is(Shape::Kind::Scalar) || !shape_.scalar.zoned || clause.sql().items().size() != 1) return "";
    Shape local = Shape::of(shape_.scalar, {});
    local.scalar.zoned = false;
    const std::optional<Value> reading =
        value_of_text(clause.sql().items().front().text(), local, layout_.schema,
                      origin != nullptr ? dialect_of(origin->value.text()) : kStandard);
    Column column = column_;
    column.type.holds.zoned = false;
    return reading ? default_literal(*reading, column, layout_).value_or("") : "";
  }

  std::vector<std::string> checks() {
    const std::string_view laxity = layout_.dialect.keys.unenforced_not_null;
    if (!laxity.empty() && is_not_null(*column_.element) && !has(facts_, Feature::Default)) {
      tally_.note(*column_.element, Cause::RequiredNotEnforced,
                  fmt::format("It is declared never to be null, but {} {}.", layout_.dialect.title, laxity));
    }
    std::optional<Column> cast;
    if (column_.type.kind == ColumnType::Kind::Json && find(facts_, Feature::Spelling, kStatedName) != nullptr)
      cast.emplace(column_).name = spell(layout_.dialect.conditions.as_json, column_.name);
    std::vector<std::string> conditions = enforce(layout_, cast ? *cast : column_);
    std::ranges::move(enforce_bounds_in_time(layout_, column_), std::back_inserter(conditions));
    if (conditions.empty()) return {};
    std::string condition = join(conditions, " AND ");
    if (layout_.dialect.has(Ability::ChecksRefuseNull) && column_.takes_null && condition != column_.name + " IS NULL")
      condition = fmt::format("{} IS NULL OR ({})", column_.name, condition);
    return {layout_.check(table_, *column_.element, "", condition)};
  }

  void keep_unnamed_types(const Shape& shape) {
    walk(shape, [&](const Shape& part) {
      if (!part.is(Shape::Kind::Reference) || !layout_.schema.types[part.target].anonymous) return;
      tally_.keep_all(layout_.schema.types[part.target]);
      for (const Element& member : layout_.schema.types[part.target].elements) keep_unnamed_types(member.shape);
    });
  }

  // The type and the checks as the source spelled them say all that the shape does.
  std::vector<std::string> own_checks() {
    if (!column_.own_type) return {};
    tally_.keep_all(shape_);
    keep_unnamed_types(shape_);
    std::vector<std::string> written;
    for (const Value& check : spelled_.checks()) {
      // They name no other column, even where a plan gave this one's name to another.
      const Table alone{.is_table = false};
      const std::string condition = pieces_.text(native::Clause{check}.sql(), alone, &column_).value();
      written.push_back(
          layout_.check(table_, *native::find(facts_, native::kColumn), native::Clause{check}.name(), condition));
    }
    return written;
  }

  Layout& layout_;
  Tally& tally_;
  const Defaults& defaults_ = layout_.dialect.defaults;
  Pieces& pieces_;
  const Table& table_;
  Column& column_;
  const Facts& facts_;
  const Shape& shape_;
  native::ColumnSpelling spelled_;
};

}  // namespace

ColumnText define_column(Layout& layout, Pieces& pieces, const Table& table, Column& column) {
  return ColumnWriter(layout, pieces, table, column).write();
}

void choose_counters(const Layout& layout, Table& table) {
  using enum Defaults::Counters;
  const Defaults::Counters counters = layout.dialect.defaults.counters;
  if (counters == None) return;
  for (Column& column : table.columns) {
    const Element* element = column.element;
    if (!layout.is_exact() || element == nullptr || !has(element->facts, Feature::Generated)) continue;
    const bool counts = counters == Numbers ? column.type.holds.is_numeric() : element->shape.is(Primitive::Integer);
    column.is_counter = counts && element->choice.empty() && (counters != OneInteger || is_not_null(*element));
    if (counters == LoneKey) {
      const Fact* key = find(table.type->facts, Feature::PrimaryKey);
      column.is_counter &= key != nullptr && key->value.texts() == std::vector{element->name};
      if (column.is_counter) column.type.name = layout.dialect.defaults.counter;
    }
    if (column.is_counter && counters == OneInteger) return;
  }
}

}  // namespace coremodels::sql
