#include "formats/sql/read/queries.hpp"

#include <set>

#include "core/compare/unread.hpp"
#include "core/text/digest.hpp"
#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/query/query.hpp"
#include "formats/sql/read/plain_form.hpp"
#include "formats/sql/read/unread.hpp"

namespace coremodels::sql {
namespace {

// Without `WITH NO DATA`, `WITH CHECK OPTION` and the like.
Tokens query_in(Cursor cursor) {
  const std::size_t start = cursor.mark();
  while (!cursor.is_done() && !cursor.at("with no data|schema") && !cursor.at("with check|read option|only") &&
         !cursor.at("with cascaded|local check") && !(cursor.at("with data") && cursor.peek(2).is(Token::Kind::End)))
    cursor.skip();
  return cursor.since(start);
}

// The catalog's tables and views, as one query is to see them.
class Tables {
 public:
  using Views = std::unordered_map<const Part*, KnownTable>;

  Tables(const Catalog& catalog, const Views* views) : catalog_(catalog), views_(views) {}

  // `places` remembers where each name led, for when the search path has changed.
  Query read(Tokens tokens, std::map<std::string, std::string>& places) {
    const auto find_table = [&](const std::vector<std::string>& parts) {
      QualifiedName name = qualified(parts, parts.size(), {});
      const auto [place, is_new] = places.try_emplace(name.spelled(), name.scope);
      if (is_new && name.scope.empty()) {
        const Object* table = catalog_.find_relation(name);
        place->second = table != nullptr ? table->scope : catalog_.scope_for(name);
      }
      name.scope = place->second;
      return find(name);
    };
    return read_query(tokens, {catalog_.grammar(), find_table});
  }

  static const Object* object_of(const Query& query, const Origin& origin) {
    const KnownTable* known = query.tables[origin.table].known;
    return known != nullptr ? static_cast<const Table*>(known)->object : nullptr;
  }

 private:
  struct Table : KnownTable {
    const Object* object = nullptr;
  };

  const KnownTable* find(const QualifiedName& name) {
    const Object* object = catalog_.find_relation(name);
    const Part* view = object == nullptr ? find_other_relation(catalog_, name) : nullptr;
    if (object == nullptr && view == nullptr) return nullptr;
    const auto [entry, is_new] = tables_.try_emplace(object != nullptr ? static_cast<const void*>(object) : view);
    Table& table = entry->second;
    if (!is_new) return &table;
    if (object != nullptr) {
      table.object = object;
      table.is_complete = !object->has_unknown_columns;
      for (const ColumnDefinition* column : object->live_columns())
        table.columns.push_back({column->name, spelling_of(column->type.tokens)});
    } else if (views_ != nullptr && views_->contains(view)) {
      static_cast<KnownTable&>(table) = views_->at(view);
    } else if (view->columns) {
      table.is_complete = true;
      for (const std::string& column : *view->columns) table.columns.push_back({column});
    }
    return &table;
  }

  const Catalog& catalog_;
  const Views* views_;
  std::unordered_map<const void*, Table> tables_;
};

// It is not complete if two columns have one name: a server refuses that, or makes up another.
void give_names(const std::vector<std::string>& names, const Grammar& grammar, Query& query) {
  std::unordered_set<std::string> seen;
  for (std::size_t at = 0; at < query.columns.size(); ++at) {
    if (at < names.size()) query.columns[at].name = names[at];
    query.is_complete &= seen.insert(grammar.identity_of(query.columns[at].name)).second;
  }
  query.is_complete &= names.size() <= query.columns.size();
}

Query read_view(const Part& view, const Grammar& grammar, Tables& tables, std::map<std::string, std::string>& places) {
  Cursor cursor(view.query, grammar, view.where);
  std::vector<std::string> names;
  Tokens tokens;
  try {
    if (cursor.at("()")) names = cursor.names_in_group();
    cursor.take_until("as");
    cursor.expect("as");
    tokens = query_in(cursor);
  } catch (const InputError& error) {
    return {.problem = error.what()};
  }
  Query query = tables.read(tokens, places);
  give_names(names, grammar, query);
  return query;
}

// What a server's own spelling of the query leaves as it is: what each column and the rows depend on, and the
// constants.
std::string outline_of(const Query& query, Tokens tokens, const Grammar& grammar) {
  std::set<std::string> lines;
  const auto add = [&](const std::string& user, const Origins& origins) {
    for (const std::uint32_t at : origins) {
      const std::string& table = query.tables[query.origins[at].table].name;
      lines.insert(lower_case(user + " " + table.substr(table.rfind('.') + 1) + " " + query.origins[at].column));
    }
  };
  for (const QueryColumn& column : query.columns) add(column.name, column.origins);
  add("", query.filters);
  for (const Token& token : tokens) {
    if (token.is(Token::Kind::Text) || token.is(Token::Kind::Number)) lines.insert(content_of(token, *grammar.dialect));
  }
  return digest16(join({lines.begin(), lines.end()}, "\n"));
}

// The columns that it was made with, and the types that the query gives them now.
KnownTable columns_of(const Part& view, const Query& query) {
  KnownTable table{.is_complete = view.columns || query.is_complete};
  std::unordered_map<std::string, const std::string*> types;
  for (const QueryColumn& column : query.columns) {
    types.emplace(column.name, &column.type);
    if (query.is_complete && !view.columns) table.columns.push_back({column.name, column.type});
  }
  if (!table.columns.empty() || !view.columns) return table;
  for (const std::string& name : *view.columns)
    table.columns.push_back({name, types.contains(name) ? *types.at(name) : ""});
  return table;
}

}  // namespace

void bind_view(const Catalog& catalog, Part& view) {
  Tables tables(catalog, nullptr);
  const Query query = read_view(view, catalog.grammar(), tables, view.places);
  if (query.is_complete) view.columns = collect(query.columns, &QueryColumn::name);
}

std::unordered_map<const Part*, Fact> describe_views(const Catalog& catalog) {
  std::unordered_map<const Part*, Fact> facts;
  Tables::Views views;
  GrowthBudget budget;
  for (const Part& view : catalog.others.all()) {
    if (view.is_gone || view.noun != "view") continue;
    Tables tables(catalog, &views);
    std::map<std::string, std::string> places = view.places;
    const Query query = read_view(view, catalog.grammar(), tables, places);
    const KnownTable& table = views[&view] = columns_of(view, query);
    budget.charge(table.columns.size(), view.where);
    Value columns = table.is_complete ? Value::object() : Value();
    for (const KnownTable::Column& column : table.columns) columns.add(column.name, column.type);
    Value missing;
    for (const Origin& origin : query.origins) {
      const std::string& holder = query.tables[origin.table].name;
      if (origin.is_missing) missing.push(Value::strings({holder.substr(holder.rfind('.') + 1), origin.column}));
    }
    const bool is_renamed = !lower_case(view.subject).ends_with(lower_case(view.name));
    const std::size_t start = is_renamed ? view.subject.find('.') + 1 : view.subject.size() - view.name.size();
    const Value value = native::View::make(is_renamed ? view.subject.substr(start) : view.name,
                                           view.subject.substr(0, start > 0 ? start - 1 : 0), columns, missing,
                                           outline_of(query, view.query, catalog.grammar()));
    facts.emplace(&view, Fact(Feature::Spelling, value, view.where, std::string(native::kView)));
  }
  return facts;
}

bool add_query_columns(Catalog& catalog, Object& table, Tokens query, const std::vector<std::string>& names) {
  const Grammar& grammar = catalog.grammar();
  Tables tables(catalog, nullptr);
  std::map<std::string, std::string> places;
  Query result = tables.read(query_in({query, grammar, table.where}), places);
  give_names(names, grammar, result);
  if (!result.is_complete || result.columns.empty()) return false;
  bool is_all_typed = true;
  for (const QueryColumn& selected : result.columns) {
    if (catalog.find_column(table, selected.name) != nullptr) continue;
    ColumnDefinition column{.name = selected.name, .where = selected.where};
    const Origin* origin = selected.typed_as ? &result.origins[*selected.typed_as] : nullptr;
    const Object* model = origin != nullptr ? Tables::object_of(result, *origin) : nullptr;
    if (const ColumnDefinition* source =
            model != nullptr ? model->column(catalog.id_of(*model, origin->column)) : nullptr) {
      column.type = source->type;
      column.user_type = source->user_type;
      if (grammar.has(Syntax::LikeCopiesAll) && result.tables.size() == 1) column.is_nullable = source->is_nullable;
    } else {
      column.type = Snippet(selected.cast);
      if (column.type.is_empty())
        column.type.tokens = tokens_in(catalog.texts.emplace_back("", selected.type), *grammar.dialect, selected.where);
    }
    is_all_typed &= !column.type.is_empty();
    catalog.bind(catalog.add_column(table, std::move(column)), table);
  }
  const std::string form = plain_form(query, grammar);
  if (!is_all_typed)
    table.unread.push_back(
        UnreadPart::make("", "query", Bearing::Definition, without_secrets(form), form, table.where));
  return true;
}

}  // namespace coremodels::sql
