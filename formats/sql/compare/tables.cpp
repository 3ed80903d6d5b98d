// A table's checks, indexes and options, each in one spelling.
#include <fmt/core.h>

#include <array>
#include <set>

#include "core/model/facts/keys.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/compare/expressions.hpp"
#include "formats/sql/compare/forms.hpp"
#include "formats/sql/compare/options.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/read/rules.hpp"

namespace coremodels::sql {
namespace {

using Kind = Expression::Kind;
using ColumnNames = std::set<std::string>;

// They say where the next row goes or what any table is, and a dump adds them.
constexpr auto kIdleOptions =
    std::to_array<std::string_view>({"auto_increment = @", "auto_increment @", "engine = innodb", "engine innodb",
                                     "on|textimage_on @", "using heap", ","});

class TableForm {
 public:
  explicit TableForm(ComparedTable& table) : table_(table), version_(table.version), grammar_(version_.grammar) {}

  void normalise() {
    Facts natives = take_if(table_.type.facts, [](const Fact& fact) {
      return fact.is_native() || !native::LeftOut{fact.value}.noun().empty();
    });
    for (Fact& fact : natives) {
      where_ = fact.where;
      is_rule_ = fact.feature == Feature::NativeConstraint;
      if (!restate(fact)) table_.type.facts.push_back(std::move(fact));
    }
  }

 private:
  bool restate(const Fact& fact) {
    const native::Clause clause{fact.value};
    const native::LeftOut left_out{fact.value};
    if (fact.key == native::kCheck || (version_.keeps_left_out && left_out.noun() == "check")) {
      restate_check(StoredSql(clause.sql(), grammar_));
    } else if (fact.key.empty()) {
      if (version_.keeps_left_out && !left_out.noun().empty()) add(left_out.noun(), StoredSql(clause.sql(), grammar_));
    } else if (fact.key == native::kIndex) {
      restate_index(native::Index{fact.value});
    } else if (fact.key == native::kLayout) {
      restate_layout(native::Index{fact.value});
    } else if (fact.key == native::kAction) {
      restate_action(native::Action{fact.value});
    } else if (fact.key == native::kRule) {
      add("rule", StoredSql(clause.sql(), grammar_));
    } else if (fact.key == native::kSetting) {
      add("table option", form_of_setting(fact.value.text(), grammar_));
    } else if (fact.key == native::kOptions) {
      restate_options(clause);
    } else if (fact.key == native::kPartition) {
      const native::Partition partition{fact.value};
      const std::string form = partition.name() + " " + StoredSql(partition.bound(), grammar_).form();
      table_.type.facts.push_back(make_part("partition", form, where_, partition.name()));
    } else if (fact.key == native::kParents) {
      const auto name_of = [&](const Shape& parent) { return version_.schema.types[parent.target].name; };
      table_.type.facts.push_back(make_part("inheritance", join(collect(fact.shapes, name_of), ", "), where_));
    } else {
      return false;
    }
    return true;
  }

  ColumnNames columns_in(Tokens tokens) const {
    ColumnNames names;
    for (const Token& token : tokens) {
      if (token.is_name() && table_.columns.contains(grammar_.name_of(token))) names.insert(grammar_.name_of(token));
    }
    return names;
  }

  void gather_columns(const Expression& expression, ColumnNames& names) const {
    if (expression.is(Kind::Opaque)) names.merge(columns_in(expression.tokens));
    if (expression.is(Kind::Name) && table_.columns.contains(expression.text)) names.insert(expression.text);
    for (const Expression& part : expression.parts) gather_columns(part, names);
  }

  // What goes with a column, or comes with columns and concerns no other, is part of that change.
  bool is_part_of_a_column(const ColumnNames& columns) const {
    const auto is_unpaired = [&](const std::string& name) { return !table_.other_columns.contains(name); };
    return !columns.empty() &&
           (version_.is_new ? std::ranges::all_of(columns, is_unpaired) : std::ranges::any_of(columns, is_unpaired));
  }

  void add(std::string_view noun, const std::string& form, const std::string& name = "") {
    Facts& facts = table_.type.facts;
    if (is_rule_) {
      facts.emplace_back(Feature::NativeConstraint, form, where_, std::string(noun));
    } else if (version_.shares_dialect) {
      const std::string text = name.empty() ? form : name + " " + form;
      facts.push_back(UnreadPart::make(std::string(noun) + name, noun, Bearing::Definition, text, form, where_));
    }
  }

  void add(std::string_view noun, const StoredSql& sql) {
    if (!is_part_of_a_column(columns_in(sql.tokens()))) add(noun, sql.form());
  }

  void restate_check(const StoredSql& sql) {
    for (const Expression& test : conjuncts_of(sql.expression())) {
      ColumnNames columns;
      gather_columns(test, columns);
      if (is_rule_ && columns.size() == 1 && model(test, *table_.columns.at(*columns.begin()))) continue;
      if (columns.size() == 1 && is_implied_by_types(test, *columns.begin(), table_)) continue;
      const std::string form = form_of(test);
      // A new column is null in each row that there is, and in each insert.
      const bool may_refuse_null =
          form.find("is not null") != std::string::npos && form.find("is null") == std::string::npos;
      if (!is_part_of_a_column(columns) || (version_.is_new && may_refuse_null))
        add(is_rule_ ? "check" : "check that is not enforced", form);
    }
  }

  // A server splits a condition where the script did not, and a piece may be one that the model can state.
  bool model(const Expression& test, Element& column) {
    if (test.is_operator("is not null", 1) && test.parts[0].is(Kind::Name)) {
      column.required = true;
      column.shape.nullable &= column.shape.is(Shape::Kind::Any);
      return true;
    }
    Values values{column.shape};
    const ColumnFinder column_of = [&](const Expression& name) {
      return name.is(Kind::Name) && name.text == column.name ? &values : nullptr;
    };
    if (test.tokens.empty() || !apply_condition(test, values, column_of, version_.schema, *grammar_.dialect))
      return false;
    Shape& text = values.shape.is(Shape::Kind::List) ? values.shape.item() : values.shape;
    if (values.labels) text.facts.emplace_back(Feature::AllowedValues, Value::strings(*values.labels), where_);
    walk(values.shape, [&](Node& node) { node.where = column.where; });
    column.shape = std::move(values.shape);
    return true;
  }

  std::string form_of_index(const native::Index& index, ColumnNames& columns, ColumnNames& plain) const {
    std::vector<std::string> parts;
    for (const Value& stored : index.parts().items()) {
      const StoredSql part(stored, grammar_);
      const Expression expression = part.expression();
      columns.merge(columns_in(part.tokens()));
      if (expression.is(Kind::Name)) plain.insert(expression.text);
      parts.push_back(form_of(expression));
    }
    std::string form = fmt::format("{} {} ({}) {}", lower_case(index.lead()), StoredSql(index.head(), grammar_).form(),
                                   join(parts, ", "), StoredSql(index.tail(), grammar_).form());
    // InnoDB takes HASH for BTREE.
    for (const char* idle : {"using btree", "not valid", grammar_.has(Syntax::KeyLines) ? "using hash" : "not valid"})
      form = replace_all(form, idle, "");
    std::vector<std::string> words = split(form, ' ');
    std::erase_if(words, [](const std::string& word) { return word.empty() || word == "nonclustered"; });
    return join(words, " ");
  }

  bool has_key(const Type& type, const auto& is_wanted) const {
    return std::ranges::any_of(type.facts, [&](const Fact& fact) {
      return is_key(fact.feature) && is_wanted(fact.feature, Value::array(key_parts(fact)).texts());
    });
  }

  void restate_index(const native::Index& index) {
    ColumnNames columns;
    ColumnNames plain;
    const std::string form = form_of_index(index, columns, plain);
    const auto is_implied = [&](Feature feature, const std::vector<std::string>& parts) {
      return feature != Feature::ForeignKey &&
             std::ranges::all_of(parts, [&](const auto& part) { return plain.contains(part); });
    };
    // The server makes one for each foreign key, and its dump says so.
    const auto is_made_for = [&](Feature feature, const std::vector<std::string>& parts) {
      return feature == Feature::ForeignKey && parts == index.columns().texts();
    };
    if (is_part_of_a_column(columns) || (grammar_.has(Syntax::KeyLines) && has_key(table_.type, is_made_for))) return;
    is_rule_ = is_rule_ && !has_key(table_.type, is_implied);
    add(index.is_unique() ? "unique index" : "index", form, index.name());
  }

  bool is_on_both_sides(const Value& columns) const {
    return has_key(table_.other, [&](Feature /*feature*/, const auto& parts) { return parts == columns.texts(); });
  }

  void restate_layout(const native::Index& layout) {
    ColumnNames columns;
    const std::string form = form_of_index(layout, columns, columns);
    if (form.ends_with("not enforced") && grammar_.dialect->enforces_keys()) {
      std::erase_if(table_.type.facts, [&](const Fact& fact) {
        return fact.feature == Feature::ForeignKey && ForeignKey(fact).from().texts() == layout.of().texts();
      });
    } else if (form != "(" + join(layout.of().texts(), ", ") + ")" && is_on_both_sides(layout.of())) {
      add("key", form);
    }
  }

  void restate_action(const native::Action& action) {
    if (!is_on_both_sides(action.of())) return;
    const std::string event = fmt::format("({}) ON {}", join(action.of().texts(), ", "), action.event());
    // MySQL has no other way of refusing, and its dump may leave it out.
    if (action.effect() == "RESTRICT" && grammar_.has(Syntax::KeyLines)) return;
    table_.type.facts.push_back(make_part(nouns::kAction, event + " " + action.effect(), where_, event));
  }

  void restate_options(const native::Clause& options) {
    const StoredSql sql(options.sql(), grammar_);
    if (grammar_.has(Syntax::OpenOptions)) {
      const std::string form = lower_case(options.lead()) + form_of_open_options(sql.tokens(), grammar_);
      if (!form.empty()) add("table option", form);
      return;
    }
    std::string rest = options.lead();
    for (Cursor cursor = sql.cursor(); !cursor.is_done();) {
      const std::size_t start = cursor.mark();
      if (table_.collation.read(cursor) || cursor.accept_any(kIdleOptions)) continue;
      const bool is_servers_own = cursor.at("tablespace @") && grammar_.name_of(cursor.peek(1)).starts_with("innodb_");
      if (is_servers_own && cursor.accept("tablespace @")) continue;
      if (!cursor.accept("@")) cursor.skip();
      rest += " " + spelling_of(cursor.since(start));
    }
    table_.collation.where = where_;
    if (!rest.empty() && version_.shares_dialect) add("table option", StoredSql(rest, grammar_).form());
  }

  ComparedTable& table_;
  const Version& version_;
  const Grammar& grammar_;
  Span where_{};  // of the fact in hand
  bool is_rule_ = false;
};

}  // namespace

ComparedTable::ComparedTable(const Version& whole, Type& own, const Type& its_other)
    : version(whole), type(own), other(its_other) {
  for (Element& element : type.elements) columns.emplace(element.name, &element);
  for (const Element& element : other.elements) other_columns.emplace(element.name, &element);
}

void normalise_table(ComparedTable& table) { TableForm(table).normalise(); }

Fact make_part(std::string_view noun, const std::string& form, Span where, const std::string& subject) {
  return UnreadPart::make(subject.empty() ? std::string(noun) : subject, noun, Bearing::Definition, form, form, where);
}

}  // namespace coremodels::sql
