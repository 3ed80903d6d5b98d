#include "formats/sql/alter/spelling.hpp"

#include <fmt/core.h>

#include "core/text/strings.hpp"
#include "formats/sql/read/definitions.hpp"
#include "formats/sql/read/pieces.hpp"

namespace coremodels::sql::alter {
namespace {

using Kind = Constraint::Kind;

std::string spaced(const std::string& text) { return text.empty() ? text : " " + text; }

bool is_gone(const KeyPart& part, const Object& table) {
  return (part.column != 0 && table.column(part.column) == nullptr) || is_stale(part.whole, table);
}

std::vector<std::string> texts_of(const std::vector<Setting>& settings) {
  return collect(settings, [](const Setting& setting) { return spelling_of(setting.whole.tokens); });
}

}  // namespace

const Object* target_of(const Constraint& key, const Catalog& catalog) {
  if (key.target != nullptr && !key.target->is_dropped) return key.target;
  const bool looks_again = key.target == nullptr || catalog.grammar().has(Syntax::ReferencesByName);
  return looks_again ? catalog.find_relation(key.target_name) : nullptr;
}

bool is_live(const Constraint& constraint, const Object& table, const Catalog& catalog) {
  if (constraint.is(Kind::Dropped) || is_stale(constraint.head, table) || is_stale(constraint.tail, table))
    return false;
  const auto gone = std::ranges::count_if(constraint.parts, [&](const KeyPart& part) { return is_gone(part, table); });
  if (!constraint.is(Kind::Foreign))
    return gone == 0 || (catalog.grammar().has(Syntax::KeysShrink) && gone < std::ssize(constraint.parts));
  const Object* target = target_of(constraint, catalog);
  if (gone > 0 || target == nullptr) return gone == 0 && constraint.target == nullptr;
  return target != constraint.target ||
         std::ranges::none_of(constraint.target_parts, [&](const KeyPart& part) { return is_gone(part, *target); });
}

std::vector<const ColumnDefinition*> columns_of(const Constraint& constraint, const Object& table) {
  std::vector<const ColumnDefinition*> columns;
  const auto add = [&](ColumnId id) {
    const ColumnDefinition* column = table.column(id);
    if (column != nullptr && std::ranges::count(columns, column) == 0) columns.push_back(column);
  };
  const auto add_all = [&](const Snippet& snippet) {
    for (const auto& [at, mention] : snippet.mentions) add(mention.column);
  };
  for (const KeyPart& part : constraint.parts) {
    add(part.column);
    add_all(part.whole);
  }
  add_all(constraint.head);
  add_all(constraint.tail);
  return columns;
}

std::vector<const ColumnDefinition*> referred_columns_of(const Constraint& key, const Catalog& catalog) {
  const Object* target = target_of(key, catalog);
  if (target == nullptr) return {};
  Constraint referred{.parts = key.target_parts};
  for (KeyPart& part : referred.parts) part.column = target == key.target ? part.column : 0;
  catalog.bind(referred.parts, *target);
  const Constraint* primary =
      find_where(target->constraints, [](const Constraint& one) { return one.is(Kind::Primary); });
  return columns_of(referred.parts.empty() && primary != nullptr ? *primary : referred, *target);
}

bool stands_apart(const Constraint& constraint, const Dialect& dialect) {
  return (constraint.is_index || constraint.is(Kind::Index)) && !dialect.has(Syntax::KeyLines);
}

bool is_not_null(const ColumnDefinition& column, const Object& table, const Dialect& dialect) {
  if (column.is_nullable == false) return true;
  if (dialect.has(Syntax::KeysTakeNull) || dialect.has(Syntax::RowIds)) return false;
  return std::ranges::any_of(table.constraints, [&](const Constraint& key) {
    return key.is(Kind::Primary) && std::ranges::count(key.parts, column.id, &KeyPart::column) > 0;
  });
}

std::string Speller::place_of(const Object& object, const std::string& name) const {
  const std::string& database = object.database;
  std::string scope = object.scope.substr(object.scope.starts_with(database + ".") ? database.size() + 1 : 0);
  if (scope.empty() && (!database.empty() || object.is_type()))
    scope = dialect_.names.usual_schema.empty() ? dialect_.names.default_schema : dialect_.names.usual_schema;
  return (database.empty() ? "" : dialect_.quote(database) + ".") + dialect_.quote(scope, name);
}

std::string Speller::name_of(const Object& object) const {
  const auto found = objects_.find(&object);
  return found != objects_.end() ? found->second : place_of(object, object.name);
}

const std::string& Speller::plain_name_of(const ColumnDefinition& column) const {
  const auto found = columns_.find(&column);
  return found != columns_.end() ? found->second : column.name;
}

std::string Speller::literal(std::string_view text) const {
  if (std::optional<std::string> spelled = dialect_.literals.text(text)) return std::move(*spelled);
  std::string plain(text);
  std::ranges::replace_if(plain, is_control, ' ');
  if (std::optional<std::string> spelled = dialect_.literals.text(plain)) return std::move(*spelled);
  std::ranges::replace_if(plain, std::not_fn(is_ascii), '?');
  return dialect_.literals.text(plain).value();
}

std::string Speller::text_of(const Snippet& snippet, const Object& table) const {
  std::string text;
  for (std::size_t at = 0; at < snippet.tokens.size(); ++at) {
    const Token& token = snippet.tokens[at];
    const auto found = snippet.mentions.find(at);
    const Snippet::Mention mention = found != snippet.mentions.end() ? found->second : Snippet::Mention();
    const ColumnDefinition* column = table.column(mention.column);
    if (token.follows_space && !text.empty()) text += ' ';
    if (mention.object != nullptr) {
      text += token.is(Token::Kind::Text) ? literal(name_of(*mention.object)) : name_of(*mention.object);
      at += mention.size - 1;
    } else if (column != nullptr && !table.is(Object::Kind::Domain) &&
               grammar_.name_of(token) != plain_name_of(*column)) {
      text += name_of(*column);
    } else {
      text += token.text;
    }
  }
  return text;
}

std::string Speller::type_of(const ColumnDefinition& column) const {
  const Tokens type = column.type.tokens;
  if (is_serial(column.type) && grammar_.has(Syntax::SerialIsUnique)) return "BIGINT UNSIGNED";
  if (is_serial(column.type) && grammar_.has(Syntax::Sequences))
    return type[0].is("bigserial|serial8") ? "bigint" : type[0].is("smallserial|serial2") ? "smallint" : "integer";
  if (column.user_type == nullptr) return spelling_of(type);
  Cursor cursor(type, grammar_, column.where);
  cursor.qualified_name();
  const Tokens brackets = cursor.take_rest();
  return name_of(*column.user_type) + (has_word(brackets, "array") ? "[]" : spelling_of(brackets));
}

std::string Speller::default_of(const ColumnDefinition& column, const Object& table) const {
  return is_stale(column.initial, table) ? "" : text_of(column.initial, table);
}

std::string Speller::clauses_of(const ColumnDefinition& column, const Object& table, std::string_view only) const {
  std::string text;
  for (const Snippet& clause : column.clauses) {
    if (matches_any(lower_case(clause.tokens[0].text), only)) text += spaced(text_of(clause, table));
  }
  return text;
}

std::string Speller::definition_of(const ColumnDefinition& column, const Object& table, Facets facets) const {
  const Words& words = dialect_.words;
  std::array<std::string, 3> clauses;  // before the default, after it, and after the comment
  for (const Snippet& clause : column.clauses) {
    const Token& word = clause.tokens[0];
    const bool leads = words.leading_clauses.empty() || word.is(words.leading_clauses);
    clauses[word.is(words.closing_clauses) ? 2 : leads ? 0 : 1] += spaced(text_of(clause, table));
  }
  const bool counts = is_serial(column.type) && column.is_generated;
  const bool is_spelled_out = grammar_.has(Syntax::SerialIsUnique);  // its key is a constraint of its own
  const std::string type = counts && !is_spelled_out ? spelling_of(column.type.tokens) : type_of(column);
  std::string initial = facets.has_default ? default_of(column, table) : "";
  if (!initial.empty())
    initial = (column.initial_name.empty() ? "" : " CONSTRAINT " + dialect_.quote(column.initial_name)) + " DEFAULT " +
              initial;
  const bool may_say_null = dialect_.nesting.nullable.empty() && !column.type.is_empty();
  const std::string null = facets.is_not_null && may_say_null ? " NOT NULL" : column.is_nullable == true ? " NULL" : "";
  return name_of(column) + spaced(type) + clauses[0] + spaced(text_of(column.formula, table)) +
         (grammar_.has(Syntax::DefaultFirst) ? initial + null : null + initial) +
         spaced(counts && is_spelled_out ? std::string(dialect_.defaults.counter) : text_of(column.generator, table)) +
         clauses[1] + (dialect_.has(Ability::InlineComments) ? comment_on(table, &column) : "") + clauses[2];
}

std::string Speller::parts_of(const std::vector<KeyPart>& parts, const Object& table) const {
  std::vector<std::string> texts;
  for (const KeyPart& part : parts) {
    if (is_gone(part, table)) continue;
    const ColumnDefinition* column = table.column(part.column);
    texts.push_back(!part.whole.is_empty() ? text_of(part.whole, table)
                    : column != nullptr    ? name_of(*column)
                                           : dialect_.quote(part.name));
  }
  return "(" + join(texts, ", ") + ")";
}

std::string Speller::body_of(const Constraint& constraint, const Object& table, const Catalog& catalog) const {
  const std::string head = spaced(text_of(constraint.head, table));
  const std::string tail = spaced(text_of(constraint.tail, table));
  if (constraint.is(Kind::Other)) return head.substr(1);
  if (constraint.is(Kind::Check))
    return fmt::format("CHECK ({}){}{}", head.substr(1), tail,
                       constraint.is_off && grammar_.has(Syntax::KeyLines) ? " NOT ENFORCED" : "");
  const std::string parts = parts_of(constraint.parts, table);
  if (!constraint.is(Kind::Foreign)) {
    const bool is_index = constraint.is_index || constraint.is(Kind::Index);
    const char* kind = constraint.is(Kind::Primary) ? "PRIMARY KEY" : is_index ? "" : "UNIQUE";
    return fmt::format("{}{} {}{}{}", kind, head, parts, tail, is_index ? "" : dialect_.keys.suffix);
  }
  const Object* target = target_of(constraint, catalog);
  std::vector<std::string> to =
      collect(referred_columns_of(constraint, catalog), [&](auto* column) { return name_of(*column); });
  if (to.empty()) to = collect(constraint.target_parts, [&](const KeyPart& part) { return dialect_.quote(part.name); });
  std::vector<std::string> actions = collect(constraint.actions, [&](const Action& action) {
    return fmt::format(" ON {} {}{}", action.event, action.effect,
                       action.columns.empty() ? "" : " " + parts_of(action.columns, table));
  });
  std::sort(actions.begin(), actions.end());
  return fmt::format(
      "FOREIGN KEY {} REFERENCES {}{}{}{}{}{}", parts,
      target != nullptr ? name_of(*target) : dialect_.quote(constraint.target_name.scope, constraint.target_name.name),
      to.empty() ? "" : " (" + join(to, ", ") + ")", head, join(actions, ""), tail, dialect_.keys.suffix);
}

std::string Speller::definition_of(const Constraint& constraint, const std::string& name, const Object& table,
                                   const Catalog& catalog) const {
  const std::string body = body_of(constraint, table, catalog);
  const std::string quoted = name.empty() ? "" : " " + dialect_.quote(name);
  if (!constraint.is_index && !constraint.is(Kind::Index))
    return name.empty() ? body : "CONSTRAINT" + quoted + " " + body;
  const std::string kind = (constraint.is(Kind::Unique) ? " UNIQUE" : "") + spaced(spelling_of(constraint.lead.tokens));
  if (!stands_apart(constraint, dialect_)) return std::string(trim(fmt::format("{} KEY{}{}", kind, quoted, body)));
  return fmt::format("CREATE{} INDEX{} ON {}{}", kind, quoted, name_of(table), body);
}

std::string Speller::comment_on(const Object& table, const ColumnDefinition* column) const {
  const Description& description = column != nullptr ? column->description : table.description;
  std::vector<std::string> settings = texts_of(column != nullptr ? column->settings : table.settings);
  const bool is_inline = dialect_.has(Ability::InlineComments);
  if (dialect_.ddl.comment == nullptr || (is_inline && description.text.empty() && settings.empty())) return "";
  const std::string quoted = name_of(table);
  return dialect_.ddl.comment({.kind = table.is_type() ? "TYPE" : "TABLE",
                               .quoted = quoted,
                               .scope = table.scope.empty() ? dialect_.names.default_schema : table.scope,
                               .table = table.name,
                               .column = column != nullptr ? column->name : std::string_view(),
                               .property = description.property,
                               .settings = std::move(settings)},
                              !description.text.empty() ? literal(description.text)
                              : is_inline               ? ""
                                                        : "NULL");
}

std::string Speller::create_table(const Object& table, const std::string& name,
                                  const std::vector<std::string>& lines) const {
  const std::string head = fmt::format("CREATE{} TABLE {}", spaced(spelling_of(table.lead.tokens)), name);
  const std::string body = lines.empty() ? "" : fmt::format(" (\n  {}\n)", join(lines, ",\n  "));
  const Trailer trailer{.options = spaced(text_of(table.options, table)),
                        .comment = dialect_.has(Ability::InlineComments) ? comment_on(table, nullptr) : "",
                        .settings = texts_of(table.settings)};
  if (table.whole != nullptr) {
    return fmt::format("{} PARTITION OF {}{} {}{}", head, name_of(*table.whole), body, spelling_of(table.bound.tokens),
                       *trailer.options);
  }
  const auto parents = collect(table.parents, [&](const Object* parent) { return name_of(*parent); });
  return head + (body.empty() ? " ()" : body) + (parents.empty() ? "" : " INHERITS (" + join(parents, ", ") + ")") +
         (dialect_.ddl.trailer != nullptr ? dialect_.ddl.trailer(trailer) : trailer.comment + *trailer.options);
}

std::string Speller::create_type(const Object& type, const Catalog& catalog) const {
  const std::string name = name_of(type);
  if (type.is(Object::Kind::Sequence))
    return fmt::format("CREATE SEQUENCE {}{}", name, spaced(spelling_of(type.options.tokens)));
  if (type.is(Object::Kind::Enum)) {
    const auto labels = collect(type.labels, [&](const Label& label) { return literal(label.text); });
    return fmt::format("CREATE TYPE {} AS ENUM ({})", name, join(labels, ", "));
  }
  std::vector<std::string> lines = collect(type.live_columns(), [&](const ColumnDefinition* column) {
    return definition_of(*column, type, {column->is_nullable == false});
  });
  for (const Constraint& rule : type.constraints) {
    if (is_live(rule, type, catalog)) lines.push_back(definition_of(rule, rule.name, type, catalog));
  }
  if (type.is(Object::Kind::Composite))
    return fmt::format("{} ({})", spell(dialect_.ddl.create_record, name), join(lines, ", "));
  return spell(dialect_.ddl.create_domain, name) + join(lines, " ").substr(name_of(type.columns.front()).size());
}

}  // namespace coremodels::sql::alter
