#include <fmt/core.h>

#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/alter/work.hpp"
#include "formats/sql/compare/expressions.hpp"
#include "formats/sql/read/definitions.hpp"
#include "formats/sql/type_names.hpp"
#include "formats/sql/write/clauses.hpp"

namespace coremodels::sql::alter {
namespace {

// A serial column's is that of its sequence.
std::string default_of(const Work& work, const ColumnDefinition& column, const Object& table, bool is_new) {
  const std::string sequence = serial_sequence_of(work, column, table, is_new);
  if (sequence.empty()) return work.speller.default_of(column, table);
  return fmt::format("nextval({})", work.speller.literal(work.speller.place_of(table, sequence)));
}

std::string form_of_default(const Work& work, const std::string& sql) {
  if (sql.empty()) return sql;
  const StoredSql stored(sql, work.grammar);
  const Expression value = stored.expression();
  return bare(value).is(Expression::Kind::Null) ? "" : form_of(value);
}

// The names that lead to the member which stands at that place.
bool find_path(const Schema& schema, const Shape& shape, Span where, const Work& work, std::vector<std::string>& path) {
  if (shape.is_container()) {
    path.emplace_back(shape.is(Shape::Kind::List) ? work.changes.list_item : "value");
    if (find_path(schema, shape.item(), where, work, path)) return true;
    path.pop_back();
  }
  const Type* record = schema.record_of(shape);
  for (std::size_t at = 0; record != nullptr && at < record->elements.size(); ++at) {
    const Element& member = record->elements[at];
    path.push_back(work.dialect.quote(member.name));
    if (member.where.offset == where.offset || find_path(schema, member.shape, where, work, path)) return true;
    path.pop_back();
  }
  return false;
}

class ColumnWriter {
 public:
  ColumnWriter(Work& work, const ObjectPair& table, const ColumnPair& column)
      : work_(work),
        changes_(work.changes),
        speller_(work.speller),
        pair_(table),
        table_(*table.now),
        column_(column) {}

  void drop() {
    const Subject subject{*pair_.was, column_.was, true};
    const bool has_default = !speller_.default_of(*column_.was, *pair_.was).empty();
    if (has_default && work_.grammar.has(Syntax::NamedDefaults))
      work_.add(Phase::DropTables, changes_.drop_default, subject);
    work_.add_once(Phase::DropTables, changes_.before_renaming, subject);
    const std::string& statement = work_.add(Phase::DropTables, changes_.drop_column, subject);
    if (column_.was->formula.is_empty()) work_.destroy(*pair_.was, column_.was, statement);
  }

  void add() {
    const ColumnDefinition& column = *column_.now;
    const bool is_required = is_not_null(column, table_, work_.dialect) && work_.dialect.nesting.nullable.empty();
    const bool keeps_default = !work_.lacks_routine(column.initial, table_);
    const std::string initial = keeps_default ? speller_.default_of(column, table_) : "";
    const std::string filling = is_required ? filling_of(work_, table_, column) : "";
    const bool sets_default = !initial.empty() && !changes_.adds_default;
    const bool sets_required = is_required && (!filling.empty() || !changes_.adds_required);
    if (work_.lacks_routine(column.formula, table_)) return;
    std::string definition =
        speller_.definition_of(column, table_, {is_required && !sets_required, keeps_default && !sets_default});
    if (work_.grammar.has(Syntax::NamedDefaults) && !initial.empty() && !is_required) definition += " WITH VALUES";
    if (column.name.find_first_of(" ,;()=") != std::string::npos)
      work_.add_once(Phase::Columns, changes_.before_renaming, {table_});
    say(changes_.add_column, {{"definition", definition + key_of_counter()}});
    if (sets_default) set_default(initial);
    if (sets_default || !filling.empty()) {
      say("UPDATE {table} SET {column} = {value} WHERE {column} IS NULL",
          {{"value", sets_default ? initial : filling}});
    }
    if (sets_required) changes_.restates_all ? restate() : set_nullability(true);
    if (!work_.dialect.has(Ability::InlineComments) && !column.description.text.empty()) describe();
  }

  void change() {
    const Facets differs(work_, pair_, column_);
    if (changes_.restates_all) {
      if (differs.any() || differs.comment || follows_table_options()) restate();
      return;
    }
    const std::string old_default = default_of(work_, *column_.was, *pair_.was, false);
    const std::string new_default = default_of(work_, *column_.now, table_, true);
    const bool is_required = is_not_null(*column_.now, table_, work_.dialect);
    // The old default may not fit the new type.
    const bool moves_default = differs.initial || (differs.type && changes_.takes_type == nullptr);
    const bool sets_default =
        moves_default && !new_default.empty() && !work_.lacks_routine(column_.now->initial, table_);
    if (differs.formula) say_or_refuse(changes_.drop_formula, "make a computed column a plain one");
    if (differs.counter && !column_.was->generator.is_empty())
      say_or_refuse(changes_.drop_counter, "change an identity");
    const bool must_clear = differs.type || !sets_default || work_.grammar.has(Syntax::NamedDefaults);
    if (moves_default && !old_default.empty() && must_clear) say(changes_.drop_default);
    if (differs.type || differs.clauses) retype(differs);
    if (differs.nullability) set_nullability(is_required);
    change_sequence(differs);
    if (sets_default) set_default(new_default);
    if (differs.counter && !column_.now->generator.is_empty())
      say_or_refuse(changes_.add_counter, "change an identity",
                    {{"value", speller_.text_of(column_.now->generator, table_)}});
    const bool starts_counting = differs.counter || (differs.initial && is_serial(column_.now->type));
    if (starts_counting && column_.now->is_generated && !changes_.continue_counter.empty())
      say(changes_.continue_counter);
    if (differs.comment) describe();
  }

 private:
  using Arguments = std::map<std::string, std::string>;

  const std::string& say(std::string_view spelling, Arguments more = {}) {
    const ColumnDefinition& column = *column_.now;
    const std::string type = speller_.type_of(column);
    more.insert({{"type", type + speller_.clauses_of(column, table_, "collate")},
                 {"type_text", speller_.literal(type)},
                 {"nullability", is_not_null(column, table_, work_.dialect) ? " NOT NULL" : " NULL"}});
    return work_.add(Phase::Columns, spelling, {.table = table_, .column = &column, .more = std::move(more)});
  }

  const std::string& say_or_refuse(std::string_view spelling, std::string_view change, Arguments more = {}) {
    if (spelling.empty()) work_.refuse(change, table_, column_.now, column_.now->where);
    return say(spelling, std::move(more));
  }

  // A counter must lead a key at each step, and its own may come later.
  std::string key_of_counter() {
    const bool counted = column_.was != nullptr && column_.was->is_generated;
    if (!work_.dialect.has(Ability::CountersNeedIndex) || !column_.now->is_generated || counted) return "";
    work_.add(Phase::Tidy, changes_.drop_index, {.table = table_, .name = "while_counting"});
    return fmt::format(", ADD KEY {} ({})", work_.dialect.quote("while_counting"), speller_.name_of(*column_.now));
  }

  // A column of text has the table's character set of the time when it was last stated.
  bool follows_table_options() {
    const auto collation_of = [&](const Object& table) {
      std::string words;
      for (Cursor cursor(table.options.tokens, work_.grammar, {}); !cursor.is_done();) {
        const bool is_of_text = cursor.accept("charset|collate") || cursor.accept("character set");
        cursor.accept("=");
        words += lower_case(cursor.skip().text).substr(0, is_of_text ? std::string::npos : 0);
      }
      return words;
    };
    if (collation_of(*pair_.was) == collation_of(table_)) return false;
    const Element* element = work_.element_of(*column_.now);
    return element != nullptr &&
           (element->value_shape().is(Primitive::String) || element->value_shape().is(Shape::Kind::Reference));
  }

  void restate() {
    const Speller::Facets facets{is_not_null(*column_.now, table_, work_.dialect),
                                 !work_.lacks_routine(column_.now->initial, table_)};
    const std::string key = column_.was != nullptr ? key_of_counter() : "";
    const std::string& statement =
        say(changes_.restate, {{"definition", speller_.definition_of(*column_.now, table_, facets) + key}});
    if (column_.loses_values) work_.destroy(*pair_.was, column_.was, statement);
  }

  void retype(const Facets& differs) {
    const ColumnDefinition& was = *column_.was;
    const ColumnDefinition& now = *column_.now;
    const bool collates = work_.form_of(speller_.clauses_of(was, *pair_.was, "collate")) !=
                          work_.form_of(speller_.clauses_of(now, table_, "collate"));
    if (differs.type || collates) set_type();
    if (!differs.clauses || collates) return;
    if (!changes_.restate.empty() && !now.clauses.empty()) {
      say(changes_.restate, {{"definition", speller_.definition_of(now, table_, {})}});
    } else {
      work_.note(Cause::InputIgnored, subject_of(table_, &now), "The column's clauses differ, and are not migrated.",
                 now.where);
    }
  }

  void set_type() {
    static const Element kUnknown;
    const auto element_of = [&](const ColumnDefinition& column) {
      const Element* element = work_.element_of(column);
      return element != nullptr ? element : &kUnknown;
    };
    const Element& was = *element_of(*column_.was);
    const Element& now = *element_of(*column_.now);
    if (!column_.new_members.empty() && !changes_.add_member.empty()) return add_members(now);
    const std::string type = speller_.type_of(*column_.now);
    if (changes_.takes_type != nullptr && !changes_.takes_type(was.shape, now.shape)) {
      work_.refuse(
          column_.new_members.empty()
              ? fmt::format("change {} to {}", abbreviate(speller_.type_of(*column_.was), 60), abbreviate(type, 60))
              : "add a field to a nested record",
          table_, column_.now, column_.now->where);
    }
    work_.add_once(Phase::Columns, changes_.before_retyping, {table_});
    // Where null is part of the type, the server puts a zero in its place.
    const bool drops_null = !work_.dialect.nesting.nullable.empty() && !was.required && now.required;
    const std::string spelling(drops_null ? changes_.set_not_null : changes_.set_type);
    const std::string conversion =
        changes_.conversion == nullptr
            ? ""
            : changes_.conversion(speller_.name_of(*column_.now), type, as_stored(was, *column_.was),
                                  as_stored(now, *column_.now));
    const std::string& statement = say(spelling + "{value}", {{"value", conversion}});
    if (column_.loses_values || drops_null) work_.destroy(*pair_.was, column_.was, statement);
  }

  // A check may have made the model's shape narrower than the type.
  Shape as_stored(const Element& element, const ColumnDefinition& column) const {
    if (column.user_type != nullptr) return element.shape;
    return shape_of(speller_.type_of(column), {}, work_.dialect).value_or(element.shape);
  }

  void add_members(const Element& column) {
    const Tokens type = column_.now->type.tokens;
    for (const Span where : column_.new_members) {
      std::vector<std::string> path{speller_.name_of(*column_.now)};
      find_path(work_.model_of(true), column.shape, where, work_, path);
      const auto name = std::ranges::find(type, where.offset, [](const Token& token) { return token.where.offset; });
      Cursor member(Tokens(name + 1, type.end()), work_.grammar, where);
      member.accept(":");
      const Tokens definition = member.take_until(",|>");
      if (Cursor(definition, work_.grammar, where).take_until("not null").size() < definition.size())
        work_.refuse("add a required field to a nested record", table_, column_.now, where);
      say(changes_.add_member, {{"column", join(path, ".")}, {"definition", spelling_of(definition)}});
    }
  }

  void set_nullability(bool is_required) {
    say_or_refuse(is_required ? changes_.set_not_null : changes_.drop_not_null,
                  column_.was == nullptr ? "add a column that is NOT NULL" : "make a column NOT NULL");
  }

  void set_default(const std::string& value) {
    const std::string& name = column_.now->initial_name;
    work_.add_once(Phase::Columns, changes_.before_defaults, {table_});
    say_or_refuse(changes_.set_default, "give a column another default",
                  {{"value", value}, {"name", name.empty() ? "" : "CONSTRAINT " + work_.dialect.quote(name) + " "}});
  }

  void change_sequence(const Facets& differs) {
    const std::string was = serial_sequence_of(work_, *column_.was, *pair_.was, false);
    const std::string now = serial_sequence_of(work_, *column_.now, table_, true);
    const Arguments names{{"old", speller_.place_of(table_, was)},
                          {"new", speller_.place_of(table_, now)},
                          {"name", work_.dialect.quote(now)}};
    if (!was.empty() && !now.empty()) {
      if (was != now) say("ALTER SEQUENCE IF EXISTS {old} RENAME TO {name}", names);
      if (differs.type) say("ALTER SEQUENCE IF EXISTS {new} AS {type}", names);
    } else if (!was.empty() && differs.initial) {
      say(changes_.drop_default);
      if (work_.after.find_relation({table_.scope, was}) == nullptr) say("DROP SEQUENCE IF EXISTS {old}", names);
    } else if (!now.empty() && differs.initial) {
      say("CREATE SEQUENCE IF NOT EXISTS {new} AS {type} OWNED BY {table}.{column}", names);
    }
  }

  void describe() {
    const ColumnDefinition& column = *column_.now;
    if (!changes_.describe_column.empty()) {
      say(changes_.describe_column, {{"value", speller_.literal(column.description.text)}});
      return;
    }
    const bool forgets = !changes_.forget_column_comment.empty();
    if (forgets && column_.was != nullptr && !column_.was->description.text.empty())
      say(changes_.forget_column_comment, {{"name_text", speller_.literal(column_.was->description.property)}});
    if (work_.dialect.ddl.comment != nullptr && (!forgets || !column.description.text.empty()))
      work_.add(Phase::Columns, speller_.comment_on(table_, &column));
  }

  Work& work_;
  const Changes& changes_;
  const Speller& speller_;
  const ObjectPair& pair_;
  const Object& table_;
  const ColumnPair& column_;
};

}  // namespace

Facets::Facets(Work& work, const ObjectPair& table, const ColumnPair& column) {
  const ColumnDefinition& was = *column.was;
  const ColumnDefinition& now = *column.now;
  const Speller& speller = work.speller;
  const auto differ = [&](const std::string& one, const std::string& other) {
    return one != other && work.form_of(one) != work.form_of(other);
  };
  const std::string old_default = default_of(work, was, *table.was, false);
  const std::string new_default = default_of(work, now, *table.now, true);
  const bool stays_serial = is_serial(was.type) && is_serial(now.type) && was.is_generated && now.is_generated;
  type = column.is_retyped;
  nullability = work.dialect.nesting.nullable.empty() &&
                is_not_null(was, *table.was, work.dialect) != is_not_null(now, *table.now, work.dialect);
  initial = !stays_serial && old_default != new_default &&
            form_of_default(work, old_default) != form_of_default(work, new_default);
  // Where it cannot be changed, the server's own print of it may still say more.
  counter = work.changes.add_counter.empty()
                ? was.is_generated != now.is_generated
                : differ(speller.text_of(was.generator, *table.was), speller.text_of(now.generator, *table.now));
  formula = differ(speller.text_of(was.formula, *table.was), speller.text_of(now.formula, *table.now));
  clauses = differ(speller.clauses_of(was, *table.was), speller.clauses_of(now, *table.now));
  comment = was.description.text != now.description.text;
}

std::string serial_sequence_of(const Work& work, const ColumnDefinition& column, const Object& table, bool is_new) {
  if (!is_serial(column.type) || !column.is_generated || !work.dialect.has(Ability::OwnedSequences)) return "";
  // It keeps the name that it was made with.
  const Journal& journal = (is_new ? work.after : work.before).journal;
  const auto first_name = [&](ColumnId id, const std::string& last) {
    const std::vector<std::string> former = journal.former_names_of({&table, id});
    return former.empty() ? last : former.front();
  };
  return made_up_name(first_name(0, table.name), first_name(column.id, column.name), "seq", work.grammar);
}

std::string filling_of(Work& work, const Object& table, const ColumnDefinition& column) {
  if (!column.initial.is_empty() || column.is_generated || !column.formula.is_empty()) return "";
  const Element* element = work.request.absent_is_zero ? work.element_of(column) : nullptr;
  if (element != nullptr) {
    const Schema& schema = work.model_of(true);
    const Shape& shape = element->shape;
    const Type* taxonomy = schema.taxonomy_of(shape);
    const Value zero = taxonomy != nullptr && !taxonomy->terms.empty() ? Value(taxonomy->terms.front().name)
                       : shape.is(Primitive::Boolean)                  ? Value(false)
                       : shape.scalar.is_numeric()                     ? Value(0)
                                                                       : Value("");
    const ColumnType type = TypeChooser(schema, work.dialect, Style::Exact).choose(shape, kUnbounded);
    const std::optional<std::string> literal =
        schema.is_plain(shape) ? value_literal(zero, type, work.dialect) : std::nullopt;
    if (literal) return *literal;
  }
  work.note(Cause::ConstraintAdded, subject_of(table, &column),
            "The new column is NOT NULL and has no default, so the rows that are there have no value for it.",
            column.where);
  return "";
}

// Computed columns go first and come last, as they use the others.
void write_columns(Work& work, const ObjectPair& table) {
  for (const bool is_computed : {true, false}) {
    for (const ColumnPair& column : table.columns) {
      if (column.now == nullptr && !column.was->is_inherited && column.was->formula.is_empty() != is_computed)
        ColumnWriter(work, table, column).drop();
    }
  }
  for (const ColumnPair& column : table.columns) {
    if (column.is_kept() && !column.now->is_inherited) ColumnWriter(work, table, column).change();
  }
  for (const bool is_computed : {false, true}) {
    for (const ColumnPair& column : table.columns) {
      if (column.was == nullptr && !column.now->is_inherited && column.now->formula.is_empty() != is_computed)
        ColumnWriter(work, table, column).add();
    }
  }
}

}  // namespace coremodels::sql::alter
