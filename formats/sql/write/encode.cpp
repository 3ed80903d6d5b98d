#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/model/facts/keys.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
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
    if (!layout_.dialect.keys.refers_anywhere) put_referred_first();
    for (std::size_t at = 0; at < order_.size(); ++at) order_[at]->position = at;
    return std::move(order_);
  }

 private:
  // Chains of foreign keys may be longer than the stack is deep.
  void put_referred_first() {
    std::set<const Table*> seen;
    for (Table* start : std::exchange(order_, {})) {
      std::vector<std::pair<Table*, std::size_t>> open;
      if (seen.insert(start).second) open.emplace_back(start, 0);
      while (!open.empty()) {
        const Facts& facts = open.back().first->type->facts;
        const std::size_t at = open.back().second++;
        if (at == facts.size()) {
          order_.push_back(open.back().first);
          open.pop_back();
        } else if (facts[at].feature == Feature::ForeignKey) {
          Table& other = layout_.tables[ForeignKey(facts[at]).target()];
          if (other.type != nullptr && seen.insert(&other).second) open.emplace_back(&other, 0);
        }
      }
    }
  }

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
    sections.insert(sections.begin(), {session(), create_schemas(), prerequisites(), join(pieces_.creations, "")});
    std::erase(sections, "");
    if (dialect_.nests()) account_for_undeclared(layout_);
    return join(sections, "\n");
  }

 private:
  // A batch is compiled before any of it runs.
  const char* end_of_batch() const { return dialect_.has(Lexeme::GoBatches) ? "GO\n" : ""; }

  std::string session() const {
    if (dialect_.ddl.session.empty()) return "";
    bool has_formula = false;
    walk(layout_.schema, [&](const Fact& fact) {
      has_formula |= layout_.is_native && fact.is_constraint() && native::is(fact, native::kClause);
    });
    return has_formula || keys_.has_filtered_index() ? std::string(dialect_.ddl.session) + end_of_batch() : "";
  }

  std::string create_schemas() {
    std::map<std::pair<std::string, std::string>, std::string> options;  // by database and schema
    for (const std::string& scope : pieces_.scopes) options[{"", scope}];
    std::set<std::string_view> placed;  // in a database
    for (const Table& table : layout_.tables) {
      options[{table.database, table.scope}];
      if (!table.database.empty()) placed.insert(table.scope);
    }
    for (const Fact& fact : layout_.schema.facts) {
      if (!layout_.is_native || !native::is(fact, native::kSchemaOptions)) continue;
      const native::SchemaOptions said{fact.value};
      if (!placed.contains(said.scope())) options[{"", said.scope()}] = said.options();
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
    Trailer trailer{.comment = comment, .settings = layout_.settings_of(type.facts)};
    const std::string body = body_of(table, !parents.empty(), trailer);
    const std::string lead = add_storage(table, trailer);
    const std::string options = trailer.options.value_or(spaced(std::string(dialect_.ddl.table_options)));
    if (!table.is_table) return fmt::format("{} {}{};\n", spell(dialect_.ddl.create_record, table.name), body, options);
    return fmt::format("CREATE{} TABLE {} {}{}{};\n", lead, table.name, body, parents,
                       dialect_.ddl.trailer != nullptr ? dialect_.ddl.trailer(trailer) : comment + options);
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

  static void add_names(const Column& column, Trailer& trailer) {
    trailer.names.push_back(column.plain_name);
    for (const Column& member : column.members) add_names(member, trailer);
  }

  std::string body_of(Table& table, bool has_parents, Trailer& trailer) {
    choose_counters(layout_, table);
    std::vector<std::string> lines;
    std::vector<std::string> checks;
    for (Column& column : table.columns) {
      const Element& element = *column.element;
      account_for_field(layout_, column);
      add_names(column, trailer);
      ColumnText text = define_column(layout_, pieces_, table, column);
      trailer.has_defaults |= text.has_default;
      std::string line = column.name + text.definition + comment_on(table, &column) + text.closing;
      const bool is_inherited = has_parents && layout_.spelling_of(element.facts).is_inherited();
      if (!column.own_type && !is_inherited && dialect_.ddl.checks == Ddl::Checks::WithColumn)
        line += spaced(join(std::exchange(text.checks, {}), " "));
      if (!is_inherited) lines.push_back(std::move(line));
      checks.insert(checks.end(), text.checks.begin(), text.checks.end());
    }
    if (lines.empty() && !dialect_.has(Syntax::EmptyTables)) {
      lines.push_back(dialect_.quote("id") + " " + std::string(dialect_.types.any_integer.name));
      tally_.note(*table.type, Cause::Wrapped, "A table needs a column, so the record with no fields gets 'id'.");
    }
    const KeyTexts keys = keys_.keys_of(table);
    afterwards_ += keys.statements;
    trailer.key = keys.order;
    lines.insert(lines.end(), keys.lines.begin(), keys.lines.end());
    for (std::string& rule : rules_of(layout_, pieces_, table)) checks.push_back(std::move(rule));
    for (std::string& check : checks) {
      if (dialect_.ddl.checks == Ddl::Checks::AfterTable) {
        afterwards_ += spell(dialect_.alter.add, table.name) + check + ";\n";
      } else {
        lines.push_back(std::move(check));
      }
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

  // Returns what stands before TABLE.
  std::string add_storage(const Table& table, Trailer& trailer) {
    const Fact* options = layout_.own(table.type->facts, native::kOptions);
    const auto sql = options != nullptr ? pieces_.text(native::Clause{options->value}.sql(), table) : std::nullopt;
    if (layout_.is_native && ((options == nullptr && !table.columns.empty()) || dialect_.ddl.trailer == nullptr))
      trailer.options = "";
    if (!sql) return spaced(table.kind);
    tally_.keep(*options);
    add_partitions(table);
    trailer.options = spaced(*sql);
    return spaced(native::Clause{options->value}.lead());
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
