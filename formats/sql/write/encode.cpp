#include <fmt/core.h>

#include <algorithm>

#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/transform/accounting.hpp"
#include "formats/sql/sql.hpp"
#include "formats/sql/write/layout.hpp"
#include "formats/sql/write/literals.hpp"

namespace coremodels::sql {
namespace {

// Tables first, then what refers to them, so the script runs top to bottom even with cycles.
class Encoder {
 public:
  Encoder(const Schema& schema, const EncodeOptions& options, Tally& tally)
      : schema_(schema),
        dialect_(dialect_of(options.vendor)),
        is_exact_(options.style == Style::Exact),
        style_(options.style),
        tally_(tally),
        tables_(lay_out(schema, dialect_, style_)),
        constraint_names_(dialect_.table_names()) {}

  std::string encode() {
    std::vector<const Table*> order;
    for (const Table& table : tables_) {
      if (table.record != nullptr) order.push_back(&table);
    }
    // Postgres names indexes and sequences so, and avoids only the tables that already exist.
    std::stable_partition(order.begin(), order.end(), [&](const Table* table) {
      const std::string& name = table->plain_name;
      return dialect_.is(Server::Postgres) &&
             (name.ends_with("_pkey") || name.ends_with("_key") || name.ends_with("_seq"));
    });
    std::vector<std::string> sections;
    for (const Table* table : order) {
      sections.push_back(create_table(*table));
      if (!afterwards_.empty()) sections.push_back(std::exchange(afterwards_, {}));
    }
    for (const Table* table : order) {
      if (std::string keys = add_foreign_keys(*table); !keys.empty()) sections.push_back(std::move(keys));
    }
    return sections.empty() ? "-- The source defines no types.\n" : join(sections, "\n");
  }

 private:
  std::string create_table(const Table& table) {
    const Type& record = *table.record;
    tally_.keep_named(record, record.name, table.plain_name, record.anonymous);
    const std::string comment = comment_on(table, nullptr);
    std::vector<std::string> lines;
    for (const Column& column : table.columns) lines.push_back(column_line(table, column));
    if (lines.empty() && !dialect_.is(Server::Postgres)) {
      lines.push_back(dialect_.quote("id") + " BIGINT");
      tally_.note(record, Cause::Wrapped, "A table needs a column, so the record with no fields gets 'id'.");
    }
    for (const Fact& key : record.facts) add_key(table, key, lines);
    for (const Choice& choice : record.choices) add_choice(table, choice, lines);
    if (lines.empty()) return fmt::format("CREATE TABLE {} ();\n", table.name);
    return fmt::format("CREATE TABLE {} (\n  {}\n){};\n", table.name, join(lines, ",\n  "), comment);
  }

  std::string column_line(const Table& table, const Column& column) {
    const Element& element = *column.element;
    tally_.keep_named(element, element.name, plain_name_of(table, column), element.invented);
    account_for_presence(schema_, element, tally_);
    std::string line = column.name + " " + column.type.name;
    if (is_not_null(element)) line += " NOT NULL";
    if (const Fact* generated = find(element.facts, Feature::Generated); generated != nullptr && is_exact_) {
      line.append(" ").append(dialect_.generated);
      tally_.keep(*generated);
    } else {
      line += default_clause(column);
    }
    line += comment_on(table, &column);
    const std::vector<std::string> conditions = enforce(column, schema_, dialect_, style_, tally_);
    return conditions.empty() ? line : line + " " + check(table, join(conditions, " AND "));
  }

  // JSON has a null of its own.
  static bool is_not_null(const Element& element) {
    return element.required && (!element.shape.nullable || element.shape.is(Shape::Kind::Any));
  }

  static const std::string& plain_name_of(const Table& table, const Column& column) {
    return table.plain_column_names[static_cast<std::size_t>(&column - table.columns.data())];
  }

  std::string default_clause(const Column& column) {
    const Element& element = *column.element;
    const Fact* given = find(element.facts, Feature::Default);
    if (given == nullptr) return "";
    if (given->value.is_null() && !is_not_null(element)) {
      tally_.keep(*given);
      return "";
    }
    const Type* taxonomy = schema_.taxonomy_of(value_shape(element.shape, column.type));
    // A default would set one alternative of a choice beside the one that is given.
    const auto literal =
        element.choice.empty() ? default_literal(given->value, taxonomy, column.type, dialect_) : std::nullopt;
    if (literal) tally_.keep(*given);
    return literal ? " DEFAULT " + *literal : "";
  }

  // MySQL makes a constraint's name from its table's, and fails when that is too long or, by chance, taken.
  std::string named(const Table& table, std::string_view kind, std::string constraint) {
    constexpr std::size_t kLongestUnnamed = 50;
    if (!dialect_.is(Server::MySql) || table.plain_name.size() <= kLongestUnnamed) return constraint;
    const std::string name = constraint_names_.claim(fmt::format("{}_{}", kind, table.plain_name));
    return fmt::format("CONSTRAINT {} {}", dialect_.quote(name), constraint);
  }

  std::string check(const Table& table, const std::string& condition) {
    return named(table, "ck", fmt::format("CHECK ({})", condition));
  }

  void add_key(const Table& table, const Fact& key, std::vector<std::string>& lines) {
    if (key.feature != Feature::PrimaryKey && key.feature != Feature::UniqueKey) return;
    const std::vector<std::string> columns = table.key_columns(key.value, dialect_);
    if (!is_exact_ || columns.empty() || keys_of_[&table]++ >= dialect_.most_keys) return;
    tally_.keep(key);
    const std::string listed = join(columns, ", ");
    const bool may_be_null = std::any_of(key.value.items().begin(), key.value.items().end(), [&](const Value& name) {
      return !is_not_null(*table.columns[table.column_at.at(name.text())].element);
    });
    if (key.feature == Feature::PrimaryKey) {
      lines.push_back(fmt::format("PRIMARY KEY ({})", listed));
    } else if (!dialect_.is(Server::SqlServer) || !may_be_null) {
      lines.push_back(fmt::format("UNIQUE ({})", listed));
    } else {  // its UNIQUE allows one null only
      afterwards_ += fmt::format("CREATE UNIQUE INDEX {} ON {} ({}) WHERE {} IS NOT NULL;\n",
                                 dialect_.quote(constraint_names_.claim("ux_" + table.plain_name)), table.name, listed,
                                 join(columns, " IS NOT NULL AND "));
    }
  }

  void add_choice(const Table& table, const Choice& choice, std::vector<std::string>& lines) {
    constexpr std::size_t kMostArguments = 100;
    std::vector<std::string> members;
    for (const Column& column : table.columns) {
      if (column.element->choice == choice.name) members.push_back(column.name);
    }
    tally_.keep(choice);
    if (members.size() < (choice.required ? 1 : 2)) return;
    if (!is_exact_) {
      tally_.note(choice, Cause::ExclusivityDropped, "Several of the alternatives' columns may be set.");
      return;
    }
    const std::string count = dialect_.is(Server::Postgres) && members.size() <= kMostArguments
                                  ? fmt::format("num_nonnulls({})", join(members, ", "))
                                  : fmt::format("CASE WHEN {} IS NULL THEN 0 ELSE 1 END",
                                                join(members, " IS NULL THEN 0 ELSE 1 END + CASE WHEN "));
    lines.push_back(check(table, count + (choice.required ? " = 1" : " <= 1")));
  }

  std::string add_foreign_keys(const Table& table) {
    std::vector<std::string> clauses;
    for (const Fact& key : table.record->facts) {
      if (key.feature != Feature::ForeignKey) continue;
      const Table& other = tables_[key.shapes.front().target];
      const std::vector<std::string> from = table.key_columns(key.value["from"], dialect_);
      const std::vector<std::string> to = other.key_columns(key.value["to"], dialect_);
      tally_.keep(key);
      if (!is_exact_ || from.empty() || to.empty() || keys_of_[&table]++ >= dialect_.most_keys) {
        tally_.note(
            key, Cause::KeyDropped,
            fmt::format("The reference to {} is no foreign key: {}.", other.plain_name,
                        is_exact_ ? "the table is at the server's limit for keys" : "the portable style has none"));
        continue;
      }
      clauses.push_back("ADD " + named(table, "fk",
                                       fmt::format("FOREIGN KEY ({}) REFERENCES {} ({})", join(from, ", "), other.name,
                                                   join(to, ", "))));
    }
    if (clauses.empty()) return "";
    const std::string alter = fmt::format("ALTER TABLE {}\n  ", table.name);
    // MySQL rebuilds the table for each statement; SQL Server takes one ADD in each.
    return alter + join(clauses, dialect_.is(Server::SqlServer) ? ";\n" + alter : ",\n  ") + ";\n";
  }

  // The description, then on a line of its own the mappings as JSON.
  std::string comment_for(const Facts& facts, std::string_view name, bool is_column) {
    Value mappings;
    for (const Fact& fact : facts) {
      if (fact.feature != Feature::Mapping || !(is_exact_ || is_column)) continue;
      (fact.key.empty() ? mappings : mappings.slot(fact.key)) = fact.value;
    }
    const std::size_t longest = is_column ? dialect_.longest_column_comment : dialect_.longest_table_comment;
    std::string json = mappings.is_null() ? "" : compact_json(Value::object({{"x-maps-to", mappings}}));
    if (json.size() >= longest || !dialect_.literal(json)) json.clear();
    for (const Fact& fact : facts) {
      if (fact.feature == Feature::Mapping && !json.empty()) tally_.keep(fact);
    }
    const Fact* label = find(facts, Feature::Label);
    if (label != nullptr && label->value.is_text(name)) tally_.keep(*label);
    const std::string wanted = is_exact_ ? take_documentation(facts, name, tally_) : "";
    const std::string text = dialect_.comment_text(wanted, longest - json.size() - (json.empty() ? 0 : 1));
    if (text != join(lines_of(wanted), "\n")) {
      const Fact* description = find(facts, Feature::Description);
      tally_.note(description != nullptr ? *description : *label, Cause::DescriptionDropped,
                  fmt::format("The description is cut or respelled to fit a {} comment.", tally_.target()));
    }
    return text.empty() || json.empty() ? text + json : dialect_.comment_text(text + "\n" + json, longest);
  }

  // Returns MySQL's inline clause; the other servers' statements go after the table.
  std::string comment_on(const Table& table, const Column* column) {
    const std::string& name = column != nullptr ? plain_name_of(table, *column) : table.plain_name;
    const std::string text =
        comment_for(column != nullptr ? column->element->facts : table.record->facts, name, column != nullptr);
    if (text.empty()) return "";
    const auto literal = [&](std::string_view content) { return dialect_.literal(content).value(); };
    if (dialect_.is(Server::MySql)) return " COMMENT " + literal(text);
    if (dialect_.is(Server::Postgres)) {
      const std::string subject =
          column != nullptr ? "COLUMN " + table.name + "." + column->name : "TABLE " + table.name;
      afterwards_ += fmt::format("COMMENT ON {} IS {};\n", subject, literal(text));
    } else {
      afterwards_ += fmt::format(
          "EXEC sp_addextendedproperty N'MS_Description', {}, N'SCHEMA', N'dbo', N'TABLE', {}{};\n", literal(text),
          literal(table.plain_name), column != nullptr ? ", N'COLUMN', " + literal(name) : "");
    }
    return "";
  }

  const Schema& schema_;
  const Dialect& dialect_;
  bool is_exact_;
  Style style_;
  Tally& tally_;
  std::vector<Table> tables_;
  NameScope constraint_names_;
  std::unordered_map<const Table*, std::size_t> keys_of_;
  std::string afterwards_;  // statements that follow the table in hand
};

}  // namespace

void lower(Schema& schema, const EncodeOptions& options, Tally& tally) {
  lowering::reduce_to_records(schema, tally);
  lowering::make_tables(schema, tally);
  const TypeChooser types(schema, dialect_of(options.vendor), options.style);
  lowering::split_wide_tables(
      schema, tally, [&](const Element& column) { return types.share_of_row(types.choose(column.shape, false)); });
}

Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally) {
  return Encoder(schema, options, tally).encode();
}

}  // namespace coremodels::sql
