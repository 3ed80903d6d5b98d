#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/transform/accounting.hpp"
#include "formats/sql/write/clauses.hpp"
#include "formats/sql/write/keys.hpp"

namespace coremodels::sql {
namespace {

// The order in which types and tables are created: each after those that it is made of.
class Ordering {
 public:
  explicit Ordering(Layout& layout) : layout_(layout), is_seen_(layout.tables.size()) {}

  std::vector<Table*> run() {
    const auto is_early = [&](const Table& table) {
      return !table.is_table || matches_any(table.plain_name, layout_.dialect.names.made_up);
    };
    for (const bool early : {true, false}) {
      for (TypeId id = 0; id < is_seen_.size(); ++id) {
        if (is_early(layout_.tables[id]) == early) visit(id);
      }
    }
    return std::move(order_);
  }

 private:
  void visit(TypeId id) {
    Table& table = layout_.tables[id];
    if (table.type == nullptr || is_seen_[id]) return;
    is_seen_[id] = true;
    const DepthGuard guard(depth_, table.type->where);
    const auto visit_target = [&](const Shape& shape) {
      if (layout_.is_native && shape.is(Shape::Kind::Reference)) visit(shape.target);
    };
    for (const Element& element : table.type->elements) walk(element.shape, visit_target);
    walk(table.type->aliased, visit_target);
    if (const Fact* parents = layout_.own(table.type->facts, native::kParents)) walk(*parents, visit_target);
    order_.push_back(&table);
  }

  Layout& layout_;
  std::vector<bool> is_seen_;
  std::vector<Table*> order_;
  int depth_ = 0;
};

// Tables first, then what refers to them, so the script runs top to bottom even with cycles.
class Encoder {
 public:
  Encoder(const Schema& schema, const Target& target, Tally& tally)
      : layout_(schema, target, tally), dialect_(layout_.dialect), tally_(tally) {}

  std::string encode() {
    const std::vector<Table*> order = Ordering(layout_).run();
    std::vector<std::string> sections;
    for (Table* table : order) {
      sections.push_back(create(*table) + (table->is_table ? "" : end_of_batch()));
      sections.push_back(std::exchange(afterwards_, {}));
    }
    for (std::size_t at = 0; at < order.size(); ++at) {
      std::string keys = order[at]->is_table ? keys_.foreign_keys_of(*order[at]) : "";
      if (dialect_.alter.add.empty() && !keys.empty())
        sections[2 * at].insert(sections[2 * at].rfind("\n)"), std::exchange(keys, {}));
      sections.push_back(std::move(keys));
    }
    sections.push_back(join(pieces_.ownerships, ""));
    sections.insert(sections.begin(), {create_schemas(), prerequisites(), join(pieces_.creations, "")});
    std::erase(sections, "");
    if (dialect_.has(Ability::NestedRecords)) account_for_nested_records(order);
    return join(sections, "\n");
  }

 private:
  // A batch is compiled before any of it runs.
  const char* end_of_batch() const { return dialect_.has(Lexeme::GoBatches) ? "GO\n" : ""; }

  std::string create_schemas() {
    std::map<std::pair<std::string, std::string>, std::string> options;  // by database and schema
    for (const std::string& scope : pieces_.scopes) options[{"", scope}];
    for (const Table& table : layout_.tables) options[{table.database, table.scope}];
    for (const Fact& fact : layout_.schema.facts) {
      if (!layout_.is_native || !native::is(fact, native::kSchemaOptions)) continue;
      const native::SchemaOptions said{fact.value};
      options[{"", said.scope()}] = said.options();
      tally_.keep(fact);
    }
    std::string text;
    for (const auto& [place, said] : options) {
      const auto& [database, scope] = place;
      if (scope.empty() || scope == dialect_.names.default_schema) continue;
      text += fmt::format("{} {}{};\n{}", dialect_.ddl.create_schema, dialect_.quote(database, scope), spaced(said),
                          end_of_batch());
    }
    return text;
  }

  std::string prerequisites() {
    std::string text;
    for (const Fact& fact : layout_.schema.facts) {
      if (!layout_.is_native || !native::is(fact, native::kPrerequisite)) continue;
      text += fact.value.text() + ";\n";
      tally_.keep(fact);
    }
    return text;
  }

  std::string create(Table& table) {
    const Type& type = *table.type;
    layout_.keep_named(type, table.wanted_name, table.plain_name, type.anonymous);
    const std::string comment = comment_on(table, nullptr);
    if (type.is(Type::Kind::Taxonomy)) return create_enum(table);
    if (type.is(Type::Kind::Alias)) return create_domain(table);
    const std::string parents = parents_of(table);
    const std::string body = body_of(table, !parents.empty());
    const auto [lead, options] = storage_of(table);
    if (!table.is_table) return fmt::format("{} {}{};\n", spell(dialect_.ddl.create_record, table.name), body, options);
    return fmt::format("CREATE{} TABLE {} {}{}{}{};\n", lead, table.name, body, parents, comment, options);
  }

  std::string create_enum(const Table& type) {
    std::vector<std::string> labels;
    for (const Term& term : type.type->terms) {
      const std::optional<std::string> label = dialect_.literals.text(term.name);
      if (label) labels.push_back(*label);
      if (label) tally_.keep(term);
    }
    return fmt::format("CREATE TYPE {} AS ENUM ({});\n", type.name, join(labels, ", "));
  }

  std::string create_domain(Table& domain) {
    ColumnText text = define_column(layout_, pieces_, domain, domain.columns.front());
    for (std::string& rule : rules_of(layout_, pieces_, domain)) text.checks.push_back(std::move(rule));
    return fmt::format("{}{}{};\n", spell(dialect_.ddl.create_domain, domain.name), text.definition,
                       spaced(join(text.checks, " ")));
  }

  std::string body_of(Table& table, bool has_parents) {
    choose_counters(layout_, table);
    std::vector<std::string> lines;
    std::vector<std::string> checks;
    for (Column& column : table.columns) {
      const Element& element = *column.element;
      layout_.keep_named(element, element.name, column.plain_name, element.invented);
      account_for_presence(layout_.schema, element, tally_);
      if (layout_.schema.tells_absent_from_null && element.required && !is_not_null(element)) {
        tally_.note(element, Cause::AbsentAsNull,
                    "It must be there, if only as null; a row that leaves it out has null.");
      }
      ColumnText text = define_column(layout_, pieces_, table, column);
      std::string line = column.name + text.definition + comment_on(table, &column);
      const bool is_inherited = has_parents && layout_.spelling_of(element.facts).is_inherited();
      if (!column.own_type && !is_inherited) line += spaced(join(std::exchange(text.checks, {}), " "));
      if (!is_inherited) lines.push_back(std::move(line));
      checks.insert(checks.end(), text.checks.begin(), text.checks.end());
    }
    if (lines.empty() && !dialect_.has(Syntax::EmptyTables)) {
      lines.push_back(dialect_.quote("id") + " " + std::string(dialect_.types.any_integer.name));
      tally_.note(*table.type, Cause::Wrapped, "A table needs a column, so the record with no fields gets 'id'.");
    }
    const KeyTexts keys = keys_.keys_of(table);
    afterwards_ += keys.statements;
    for (const std::vector<std::string>& more : {keys.lines, checks, rules_of(layout_, pieces_, table)}) {
      lines.insert(lines.end(), more.begin(), more.end());
    }
    return lines.empty() ? "()" : fmt::format("(\n  {}\n)", join(lines, ",\n  "));
  }

  // Only while the table has just the columns that inheriting would give it.
  std::string parents_of(const Table& table) {
    const Fact* parents = layout_.own(table.type->facts, native::kParents);
    if (parents == nullptr) return "";
    std::vector<std::string> names;
    std::set<const Column*> given;
    for (const Shape& reference : parents->shapes) {
      const Table& parent = layout_.tables[reference.target];
      for (const Column& column : parent.columns) given.insert(table.column(column.element->name));
      names.push_back(parent.name);
    }
    const auto is_orphan = [&](const Column& column) {
      return layout_.spelling_of(column.element->facts).is_inherited() && !given.contains(&column);
    };
    if (given.contains(nullptr) || std::any_of(table.columns.begin(), table.columns.end(), is_orphan)) return "";
    tally_.keep_all(*parents);
    return fmt::format(" INHERITS ({})", join(names, ", "));
  }

  // What stands before TABLE, and what after the columns.
  std::pair<std::string, std::string> storage_of(const Table& table) {
    const Fact* options = layout_.own(table.type->facts, native::kOptions);
    const auto sql = options != nullptr ? pieces_.text(native::Clause{options->value}.sql(), table) : std::nullopt;
    if (!sql) return {spaced(table.kind), layout_.is_native ? "" : spaced(std::string(dialect_.ddl.table_options))};
    tally_.keep(*options);
    add_partitions(table);
    return {spaced(native::Clause{options->value}.lead()), spaced(*sql)};
  }

  void add_partitions(const Table& table) {
    std::set<std::string> wholes{table.name};
    for (const Fact& fact : table.type->facts) {
      if (!native::is(fact, native::kPartition)) continue;
      const native::Partition part{fact.value};
      const std::vector<std::string> of = part.of().texts();
      const std::string whole = of.empty() ? table.name : dialect_.quote(of.front(), of.back());
      const std::optional<std::string> options = pieces_.text(part.sql(), table);
      if (!options || !wholes.contains(whole)) continue;
      const std::string& name = *wholes.insert(dialect_.quote(part.scope(), part.name())).first;
      pieces_.scopes.insert(part.scope());
      afterwards_ +=
          fmt::format("CREATE TABLE {} PARTITION OF {} {}{};\n", name, whole, part.bound(), spaced(*options));
      tally_.keep(fact);
    }
  }

  // Their fields are inside a semi-structured column.
  void account_for_nested_records(const std::vector<Table*>& tables) {
    std::vector<TypeId> starts;
    for (const Table* table : tables) {
      for (const Element& element : table->type->elements) {
        walk(element.shape, [&](const Shape& shape) {
          if (shape.is(Shape::Kind::Reference)) starts.push_back(shape.target);
        });
      }
    }
    const std::vector<bool> is_nested = reachable_from(layout_.schema, std::move(starts), false);
    for (TypeId id = 0; id < is_nested.size(); ++id) {
      const Type& record = layout_.schema.types[id];
      if (!is_nested[id] || !record.is(Type::Kind::Record) || layout_.tables[id].is_table) continue;
      tally_.keep(record);
      for (const Element& element : record.elements) {
        tally_.change(element, Cause::JsonValue, "The field is inside a semi-structured column, and is not declared.");
        walk(element.shape, [&](const Shape& part) { tally_.keep(part); });
      }
    }
  }

  // Returns a clause; a statement goes after the table.
  std::string comment_on(const Table& table, const Column* column) {
    std::string comment = sql::comment_on(layout_, table, column);
    if (!dialect_.has(Ability::InlineComments)) afterwards_ += std::exchange(comment, {});
    return comment;
  }

  Layout layout_;
  const Dialect& dialect_;
  Tally& tally_;
  Pieces pieces_{layout_};
  KeyWriter keys_{layout_, pieces_};
  std::string afterwards_;  // statements that follow the table in hand
};

}  // namespace

std::string encode(const Schema& schema, const Target& target, Tally& tally) {
  std::string script = Encoder(schema, target, tally).encode();
  return script.empty() ? std::string(target.if_empty) : std::move(script);
}

}  // namespace coremodels::sql
