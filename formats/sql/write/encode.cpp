#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/transform/accounting.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/sql.hpp"
#include "formats/sql/write/columns.hpp"
#include "formats/sql/write/comments.hpp"
#include "formats/sql/write/keys.hpp"
#include "formats/sql/write/rules.hpp"

namespace coremodels::sql {
namespace {

// The order in which types and tables are created: each after those that it is made of.
class Ordering {
 public:
  explicit Ordering(Layout& layout) : layout_(layout), is_seen_(layout.tables.size()) {}

  std::vector<Table*> run() {
    // Postgres names indexes and sequences so, and avoids only the tables that already exist.
    const auto is_early = [&](const Table& table) {
      const std::string& name = table.plain_name;
      return !table.is_table || (layout_.is(Server::Postgres) &&
                                 (name.ends_with("_pkey") || name.ends_with("_key") || name.ends_with("_seq")));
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
      if (shape.is(Shape::Kind::Reference)) visit(shape.target);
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
  Encoder(const Schema& schema, const EncodeOptions& options, Tally& tally)
      : layout_(schema, options, tally), dialect_(layout_.dialect), tally_(tally) {}

  std::string encode() {
    const std::vector<Table*> order = Ordering(layout_).run();
    std::vector<std::string> sections;
    for (Table* table : order) {
      sections.push_back(create(*table) + (table->is_table ? "" : end_of_batch()));
      sections.push_back(std::exchange(afterwards_, {}));
    }
    for (const Table* table : order) sections.push_back(table->is_table ? keys_.foreign_keys_of(*table) : "");
    sections.push_back(join(pieces_.ownerships, ""));
    sections.insert(sections.begin(), {create_schemas(), prerequisites(), join(pieces_.creations, "")});
    std::erase(sections, "");
    return sections.empty() ? "-- The source defines no types.\n" : join(sections, "\n");
  }

 private:
  // SQL Server compiles a batch before it runs any of it.
  const char* end_of_batch() const { return layout_.is(Server::SqlServer) ? "GO\n" : ""; }

  std::string create_schemas() {
    std::map<std::string, std::string> options;
    for (const std::string& scope : pieces_.scopes) options[scope];
    for (const Table& table : layout_.tables) options[table.scope];
    for (const Fact& fact : layout_.schema.facts) {
      if (!layout_.is_native || !native::is(fact, native::kSchemaOptions)) continue;
      options[fact.value["scope"].text()] = fact.value["options"].text();
      tally_.keep(fact);
    }
    std::string text;
    for (const auto& [scope, said] : options) {
      if (scope.empty() || scope == dialect_.default_schema) continue;
      text +=
          fmt::format("CREATE {} {}{};\n{}", dialect_.pick("SCHEMA IF NOT EXISTS", "DATABASE IF NOT EXISTS", "SCHEMA"),
                      dialect_.quote(scope), spaced(said), end_of_batch());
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
    tally_.keep_named(type, type.name, table.plain_name, type.anonymous);
    const std::string comment = comment_on(table, nullptr);
    if (type.is(Type::Kind::Taxonomy)) return create_enum(table);
    if (type.is(Type::Kind::Alias)) return create_domain(table);
    const std::string parents = parents_of(table);
    const std::string body = body_of(table, !parents.empty());
    const auto [lead, options] = storage_of(table);
    if (!table.is_table) {
      return fmt::format("CREATE TYPE {} AS {}{}{};\n", table.name, dialect_.pick("", "", "TABLE "), body, options);
    }
    return fmt::format("CREATE{} TABLE {} {}{}{}{};\n", lead, table.name, body, parents, comment, options);
  }

  std::string create_enum(const Table& type) {
    std::vector<std::string> labels;
    for (const Term& term : type.type->terms) {
      const std::optional<std::string> label = dialect_.literal(term.name);
      if (label) labels.push_back(*label);
      if (label) tally_.keep(term);
    }
    return fmt::format("CREATE TYPE {} AS ENUM ({});\n", type.name, join(labels, ", "));
  }

  std::string create_domain(Table& domain) {
    ColumnText text = define_column(layout_, pieces_, domain, domain.columns.front());
    for (std::string& rule : rules_of(layout_, pieces_, domain)) text.checks.push_back(std::move(rule));
    const bool is_postgres = layout_.is(Server::Postgres);
    return fmt::format("CREATE {} {} {}{}{};\n", is_postgres ? "DOMAIN" : "TYPE", domain.name,
                       is_postgres ? "AS" : "FROM", text.definition, spaced(join(text.checks, " ")));
  }

  std::string body_of(Table& table, bool has_parents) {
    choose_counters(layout_, table);
    std::vector<std::string> lines;
    std::vector<std::string> checks;
    for (Column& column : table.columns) {
      const Element& element = *column.element;
      tally_.keep_named(element, element.name, column.plain_name, element.invented);
      account_for_presence(layout_.schema, element, tally_);
      if (layout_.schema.tells_absent_from_null && element.required && !is_not_null(element)) {
        tally_.note(element, Cause::AbsentAsNull,
                    "It must be there, if only as null; a row that leaves it out has null.");
      }
      ColumnText text = define_column(layout_, pieces_, table, column);
      std::string line = column.name + text.definition + comment_on(table, &column);
      const Fact* spelled = layout_.own(element.facts, native::kColumn);
      const bool is_inherited = has_parents && spelled != nullptr && spelled->value["inherited"].is_true();
      if (!column.own_type && !is_inherited) line += spaced(join(std::exchange(text.checks, {}), " "));
      if (!is_inherited) lines.push_back(std::move(line));
      checks.insert(checks.end(), text.checks.begin(), text.checks.end());
    }
    if (lines.empty() && !layout_.is(Server::Postgres)) {
      lines.push_back(dialect_.quote("id") + " BIGINT");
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
      const Fact* spelled = layout_.own(column.element->facts, native::kColumn);
      return spelled != nullptr && spelled->value["inherited"].is_true() && !given.contains(&column);
    };
    if (given.contains(nullptr) || std::any_of(table.columns.begin(), table.columns.end(), is_orphan)) return "";
    tally_.keep_all(*parents);
    return fmt::format(" INHERITS ({})", join(names, ", "));
  }

  // What stands before TABLE, and what after the columns.
  std::pair<std::string, std::string> storage_of(const Table& table) {
    const Fact* options = layout_.own(table.type->facts, native::kOptions);
    const auto sql = options != nullptr ? pieces_.text(options->value["sql"], table) : std::nullopt;
    if (!sql) return {};
    tally_.keep(*options);
    add_partitions(table);
    return {spaced(options->value["lead"].text()), spaced(*sql)};
  }

  void add_partitions(const Table& table) {
    std::set<std::string> wholes{table.name};
    for (const Fact& fact : table.type->facts) {
      if (!native::is(fact, native::kPartition)) continue;
      const Value& part = fact.value;
      const std::vector<std::string> of = part["of"].texts();
      const std::string whole = of.empty() ? table.name : dialect_.quote(of.front(), of.back());
      const std::optional<std::string> options = pieces_.text(part["sql"], table);
      if (!options || !wholes.contains(whole)) continue;
      const std::string& name = *wholes.insert(dialect_.quote(part["scope"].text(), part["name"].text())).first;
      pieces_.scopes.insert(part["scope"].text());
      afterwards_ +=
          fmt::format("CREATE TABLE {} PARTITION OF {} {}{};\n", name, whole, part["bound"].text(), spaced(*options));
      tally_.keep(fact);
    }
  }

  // Returns MySQL's clause; the other servers' statements go after the table.
  std::string comment_on(const Table& table, const Column* column) {
    std::string comment = sql::comment_on(layout_, table, column);
    if (!layout_.is(Server::MySql)) afterwards_ += std::exchange(comment, {});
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

Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally) {
  return Encoder(schema, options, tally).encode();
}

}  // namespace coremodels::sql
