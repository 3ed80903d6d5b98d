#include "core/text/limits.hpp"
#include "formats/sql/read/definitions.hpp"
#include "formats/sql/read/script.hpp"

namespace coremodels::sql {
namespace {

Label parse_label(Cursor& cursor) {
  const Span where = cursor.peek().where;
  return {cursor.text(), where};
}

void read_domain(Catalog& catalog, Object& domain, Cursor& cursor) {
  ColumnDefinition value{.name = "VALUE", .where = domain.where};
  std::vector<Constraint> constraints;
  parse_column(cursor, value, constraints);
  ColumnDefinition& added = catalog.add_column(domain, std::move(value));
  catalog.bind(added, domain);
  if (added.user_type == &domain) added.user_type = nullptr;  // it is named after the built-in type that it narrows
  int depth = 0;
  for (const Object* base = added.user_type; base != nullptr && base->is(Object::Kind::Domain);
       base = base->columns.front().user_type) {
    if (++depth == kMaxDepth) refuse_nesting(domain.where);
  }
  for (Constraint& constraint : constraints) catalog.add_constraint(domain, std::move(constraint));
}

// The server keeps a default, and a check, by the value's identity.
void rename_in_uses(Catalog& catalog, const Object& type, const std::string& from, const Token& to) {
  const auto respell = [&](Snippet& snippet) {
    for (Token& token : snippet.tokens) {
      if (token.is(Token::Kind::Text) && content_of(token, *catalog.grammar().dialect) == from) token.text = to.text;
    }
  };
  catalog.for_each_column_of(type, [&](Object& table, ColumnDefinition& column) {
    respell(column.initial);
    catalog.journal.note_always(Journal::Deed::Altered, {&table, column.id}, column.name);
    const auto names_it = [&](const auto& mention) { return mention.second.column == column.id; };
    for (Constraint& constraint : table.constraints) {
      for (Snippet* condition : {&constraint.head, &constraint.tail}) {
        if (std::ranges::any_of(condition->mentions, names_it)) respell(*condition);
      }
    }
  });
}

bool alter_enum(Catalog& catalog, Object& type, Cursor& cursor) {
  catalog.journal.note(Journal::Deed::Altered, {&type, 0}, type.name);
  std::vector<Label>& labels = type.labels;
  const auto find = [&](const std::string& text) {
    return std::find_if(labels.begin(), labels.end(), [&](const Label& label) { return label.text == text; });
  };
  if (cursor.accept("rename value")) {
    const auto renamed = find(cursor.text());
    cursor.expect("to");
    if (renamed == labels.end()) return false;
    const Token& to = cursor.peek();
    rename_in_uses(catalog, type, std::exchange(renamed->text, cursor.text()), to);
    return true;
  }
  if (!cursor.accept("add value")) return false;
  cursor.accept("if not exists");
  Label label = parse_label(cursor);
  auto place = labels.end();
  if (cursor.at("before|after")) {
    const bool is_after = cursor.skip().is("after");
    place = find(cursor.text());
    if (is_after && place != labels.end()) ++place;
  }
  labels.insert(place, std::move(label));
  return true;
}

}  // namespace

bool create_type(Session& session, Cursor& cursor) {
  using enum Object::Kind;
  Cursor ahead = cursor;
  ahead.accept("if not exists");
  const bool is_enum = ahead.at("@ as enum");
  const bool is_alias =
      ahead.at("@ from") || (!is_enum && ahead.at("@ as") && cursor.grammar().has(Syntax::TypeAliases));
  if (ahead.at("@ as enum ( select") || (!is_enum && !is_alias && !ahead.at("@ as (|table"))) return false;
  Object* type = session.create(is_enum ? Enum : is_alias ? Domain : Composite, cursor);
  if (type == nullptr) return true;
  cursor.skip();
  cursor.accept("enum|table");
  if (is_alias) {
    read_domain(session.catalog, *type, cursor);
  } else if (is_enum) {
    for (Cursor& item : cursor.group().items()) {
      type->labels.push_back(parse_label(item));
      item.expect_end("',' or ')'");
    }
  } else {
    read_table_body(session, *type, cursor.group());
    read_table_options(session.catalog, *type, cursor);
  }
  return true;
}

void create_domain(Session& session, Cursor& cursor) {
  Object* domain = session.create(Object::Kind::Domain, cursor);
  cursor.accept("as");
  if (domain != nullptr) read_domain(session.catalog, *domain, cursor);
}

bool alter_type(Session& session, Cursor& cursor) {
  Object* type = session.catalog.find_type(cursor.qualified_name());
  if (type == nullptr) return false;
  if (move_object(session.catalog, *type, cursor)) return true;
  if (type->is(Object::Kind::Enum)) return alter_enum(session.catalog, *type, cursor);
  if (type->is(Object::Kind::Domain) && !cursor.at("add constraint|check") && !cursor.at("@ constraint")) {
    return cursor.at("set|drop") && alter_column(session, *type, type->columns.front(), cursor);
  }
  return alter_members(session, *type, cursor, false);
}

void create_sequence(Session& session, Cursor& cursor) {
  Object* sequence = session.create(Object::Kind::Sequence, cursor);
  if (sequence == nullptr) return;
  sequence->options = Snippet(cursor.take_until("owned by"));
  sequence->is_owned = !cursor.accept("owned by none") && cursor.accept("owned by @");
  sequence->options.append(cursor.take_rest());
}

bool alter_sequence(Session& session, Cursor& cursor) {
  cursor.accept("if exists");
  Object* sequence = session.catalog.find_relation(cursor.qualified_name());
  if (sequence == nullptr) return false;
  if (!cursor.accept("owned by")) return move_object(session.catalog, *sequence, cursor);
  sequence->is_owned = !cursor.at("none");
  return true;
}

}  // namespace coremodels::sql
