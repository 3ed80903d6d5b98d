#include "formats/sql/read/script.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "formats/sql/read/pieces.hpp"

namespace coremodels::sql {
namespace {

// They steer the session or the script, and say nothing on the schema.
constexpr std::string_view kIdleVerbs =
    "set|reset|begin|start|commit|rollback|end|savepoint|release|lock|unlock|print|raiserror|throw|if|else|while|"
    "return|"
    "declare|analyze|analyse|vacuum|checkpoint|flush|dbcc|show|discard|stop|change|purge|xa|goto|waitfor";
// They are reported together, by their first word.
constexpr std::string_view kCountedVerbs =
    "insert|replace|update|delete|merge|truncate|copy|load|bulk|values|with|select|grant|revoke|deny|refresh|call";
constexpr std::string_view kOtherVerbs =
    "create|alter|drop|comment|rename|do|exec|execute|prepare|deallocate|cluster|reindex|security|import|listen|notify|"
    "explain|describe|desc|optimize|repair|check|checksum|source|install|reassign|table|abort|fetch|close|signal|"
    "uninstall|unlisten|move|handler|cache|kill|(";

class Runner {
 public:
  Runner(const Source& source, Catalog& catalog, bool is_block)
      : source_(source),
        catalog_(catalog),
        grammar_(catalog.grammar()),
        is_block_(is_block),
        session_{catalog, is_block || grammar_.has(Syntax::Procedural)} {}

  // With `origin`, the text is that of a string in the script, and all in it is located there.
  void run(std::string_view text, std::optional<Span> origin = std::nullopt) {
    Statements statements(Lexer(source_, grammar_.dialect, text), *grammar_.dialect, is_block_);
    while (statements.read(statement_)) {
      if (origin) {
        statement_.end = *origin;
        for (Token& token : statement_.tokens) token.where = *origin;
      }
      Cursor cursor(statement_.tokens, grammar_, statement_.end);
      if (!apply(cursor) && !is_block_) pass_over();
      if (!statement_.runs_on) catalog_.enclosing_scope.clear();
    }
  }

 private:
  bool apply(Cursor& cursor) {
    const Token& verb = cursor.peek();
    if (verb.is(Token::Kind::Command)) return !includes_file(verb) && !verb.text.starts_with("--");
    if (statement_.kind_at > 0) return define();
    if (cursor.accept("comment")) return comment_on(catalog_, cursor);
    if (is_block_) return false;
    if (cursor.accept("rename table|tables")) return rename_tables(cursor);
    if (cursor.accept("do")) return run_block(cursor);
    if (grammar_.has(Syntax::Procedural) && (cursor.accept("exec|execute") || verb.text.starts_with("sp_"))) {
      return run_string(cursor) || call_procedure(catalog_, cursor);
    }
    if (grammar_.has(Lexeme::AtVariables) && cursor.at("set|declare @")) set_variable(cursor);
    return choose_schema(cursor) || verb.is(kIdleVerbs) || verb.is(grammar_.dialect->words.idle_verbs);
  }

  static bool includes_file(const Token& command) {
    const std::string name = lower_case(command.text.substr(0, command.text.find(' ')));
    return is_one_of(name, {"\\i", "\\ir", "\\include", "\\include_relative", "\\copy", "\\gexec", ":r"});
  }

  bool choose_schema(Cursor& cursor) {
    std::vector<std::string> scopes;
    if (cursor.accept("use")) {
      if (grammar_.has(Syntax::UseKeepsSchema)) return true;
      scopes.push_back(cursor.name());
    } else if (cursor.accept("reset search_path|all")) {
      scopes.emplace_back("$user");
    } else if (cursor.accept("set search_path to|=") || cursor.accept("set local|session search_path to|=")) {
      for (Cursor& item : cursor.items()) {
        const bool is_text = item.peek().is(Token::Kind::Text);
        if (!item.at("default")) scopes.push_back(is_text ? item.text() : item.name());
      }
    } else if (cursor.at("select @ ()") && Cursor(cursor).take_until("set_config").size() <= 3) {
      cursor.accept("select @");
      std::vector<Cursor> arguments = cursor.group().items();
      if (arguments.size() < 2 || arguments[0].peek().text != "'search_path'" || !arguments[1].at("@")) return true;
      scopes = parse_dotted_name(content_of(arguments[1].peek(), *grammar_.dialect), grammar_);
    } else {
      return false;
    }
    catalog_.set_search_path(scopes);
    return true;
  }

  // Migration tools put definitions in a block to make them repeatable. Its tests are not run, so it is still reported.
  bool run_block(Cursor& cursor) {
    cursor.accept("language @");
    const std::string_view body = cursor.peek().text;
    if (!cursor.peek().is(Token::Kind::Text) || !body.starts_with('$')) return false;
    const std::size_t tag = body.find('$', 1) + 1;
    Runner(source_, catalog_, true).run(body.substr(tag, body.size() - 2 * tag));
    catalog_.pass_over("procedural code of a DO block", statement_.tokens[0].where);
    return true;
  }

  // Management Studio and migration tools put in a string what must be alone in its batch.
  bool run_string(Cursor cursor) {
    if (cursor.at("()")) {
      cursor = cursor.group();
    } else if (!cursor.peek().is_name() || lower_case(cursor.qualified_name().name) != "sp_executesql") {
      return false;
    }
    cursor.accept("@ =");
    const Span where = cursor.peek().where;
    if (!cursor.peek().is(Token::Kind::Text) || !cursor.peek(1).is(Token::Kind::End)) return false;
    const Source& text = catalog_.texts.emplace_back("", cursor.text());
    try {
      Runner(text, catalog_, false).run(text.text(), where);
    } catch (const InputError& error) {
      throw InputError(where, error.what());
    }
    return true;
  }

  void set_variable(Cursor cursor) {
    cursor.skip();
    const std::string name = lower_case(cursor.skip().text);
    cursor.take_until("=");
    catalog_.variables.erase(name);
    if (cursor.accept("=") && cursor.peek().is(Token::Kind::Text) && cursor.peek(1).is(Token::Kind::End)) {
      catalog_.variables[name] = cursor.text();
    }
  }

  bool rename_tables(Cursor& cursor) {
    bool is_applied = true;
    for (Cursor& pair : cursor.items()) {
      Object* table = catalog_.find_relation(pair.qualified_name());
      pair.expect("to");
      const QualifiedName name = pair.qualified_name();
      if (table != nullptr) catalog_.rename(*table, catalog_.scope_for(name), name.name);
      is_applied &= table != nullptr;
    }
    return is_applied;
  }

  const Token& kind() const { return statement_.tokens[statement_.kind_at]; }
  bool is_on_schema() const {
    return kind().is(grammar_.has(Syntax::SchemasAreDatabases) ? "schema|database" : "schema");
  }
  Cursor after_kind() const {
    return {Tokens(statement_.tokens).subspan(statement_.kind_at + 1), grammar_, statement_.end};
  }

  bool define() {
    Cursor cursor = after_kind();
    const Token& verb = statement_.tokens[0];
    if (verb.is("drop")) return drop(cursor);
    if (verb.is("create")) return create(cursor);
    Cursor owner = cursor;
    owner.take_until("owner to");
    if (owner.accept("owner to @") && owner.is_done() && cursor.take_until(",").size() == owner.mark()) {
      catalog_.pass_over("OWNER TO statement", verb.where);
      return true;
    }
    cursor = after_kind();
    if (kind().is("table")) return alter_table(session_, cursor);
    if (kind().is("type|domain")) return alter_type(session_, cursor);
    if (kind().is("sequence")) return alter_sequence(session_, cursor);
    if (kind().is("schema") && cursor.accept("@ transfer")) return transfer(cursor);
    return kind().is("index") && alter_index(cursor);
  }

  bool create(Cursor& cursor) {
    const Tokens lead = Tokens(statement_.tokens).subspan(1, statement_.kind_at - 1);
    if (kind().is("index")) return create_index(session_, cursor, lead);
    if (kind().is("type")) return create_type(session_, cursor);
    if (kind().is("table")) {
      create_table(session_, cursor, lead);
    } else if (kind().is("domain")) {
      create_domain(session_, cursor);
    } else if (kind().is("sequence") && grammar_.has(Syntax::Sequences)) {
      create_sequence(session_, cursor);
    } else if (lead.empty() && is_on_schema()) {
      cursor.accept("if not exists");
      cursor.accept("authorization");
      const QualifiedName name = cursor.qualified_name();
      const bool is_database = grammar_.has(Syntax::SchemasAreDatabases);
      catalog_.schemas[name.name] = {name.where, is_database ? spelling_of(cursor.take_rest()) : ""};
      if (!is_database) catalog_.enclosing_scope = name.name;
    } else {
      return false;
    }
    return true;
  }

  bool transfer(Cursor& cursor) {
    const bool is_type = cursor.accept("type ::");
    cursor.accept("object ::");
    const QualifiedName name = cursor.qualified_name();
    Object* object = is_type ? catalog_.find_type(name) : catalog_.find_relation(name);
    if (object != nullptr) catalog_.rename(*object, after_kind().name(), object->name);
    return object != nullptr;
  }

  bool alter_index(Cursor& cursor) {
    cursor.accept("if exists");
    const QualifiedName name = cursor.qualified_name();
    Object* table = catalog_.table_of_index(name);
    if (table == nullptr || !cursor.accept("rename to")) return cursor.at("attach partition");
    catalog_.rename_constraint(*table, name.name, cursor.name());
    return true;
  }

  bool drop(Cursor& cursor) {
    cursor.accept("concurrently");
    cursor.accept("if exists");
    for (Cursor& item : cursor.items()) {
      if (!item.at_name()) continue;
      const QualifiedName name = item.qualified_name();
      if (kind().is("index")) {
        drop_index(name, item);
      } else if (is_on_schema()) {
        catalog_.drop_schema(name.name);
      } else if (kind().is("table|sequence|type|domain") && !statement_.tokens[1].is("temporary")) {
        Object* object = kind().is("type|domain") ? catalog_.find_type(name) : catalog_.find_relation(name);
        if (object != nullptr) catalog_.drop(*object);
      }
      catalog_.forget(object_named(name));
    }
    return true;
  }

  void drop_index(const QualifiedName& name, Cursor& cursor) {
    Object* table =
        cursor.accept("on") ? catalog_.find_relation(cursor.qualified_name()) : catalog_.table_of_index(name);
    if (table == nullptr) return;
    for (Constraint* index : catalog_.find_constraints(*table, name.name)) {
      if (!index->is(Constraint::Kind::Foreign)) index->kind = Constraint::Kind::Dropped;
    }
  }

  std::string object_named(const QualifiedName& name) const {
    return fmt::format("{} '{}'", kind().is("proc") ? "procedure" : lower_case(kind().text), name.spelled());
  }

  void pass_over() {
    const Tokens tokens = statement_.tokens;
    refuse_unknown();
    Cursor cursor = after_kind();
    cursor.accept("if not exists");
    const bool selects_into = tokens[0].is("select") && has_word(tokens, "into");
    if (tokens[0].text.starts_with("--")) {
      catalog_.pass_over("part that undoes a migration", tokens[0].where);
    } else if (tokens[0].is(kCountedVerbs) && !selects_into) {
      catalog_.pass_over(upper_case(tokens[0].text) + " statement", tokens[0].where);
    } else if (tokens[0].is("create") && statement_.kind_at > 0 && !kind().is("search|operator|schema") &&
               !cursor.at("trigger|mapping @") && cursor.peek().is_name()) {
      pass_over_object(cursor);
    } else {
      session_.pass_over(tokens);
    }
  }

  void pass_over_object(Cursor& cursor) {
    const std::size_t start = cursor.mark();
    cursor.accept("@");
    const QualifiedName name = Cursor(cursor.since(start), grammar_, statement_.end).qualified_name();
    Aside& aside = catalog_.pass_over(object_named(name), statement_.tokens[0].where);
    Snippet whole(statement_.tokens);
    catalog_.bind(whole, {});
    const bool is_needed = kind().is("extension|collation") || (kind().is("type") && cursor.at("as range"));
    if (is_needed && whole.missing.empty()) {
      aside.statement = std::move(whole);
    } else if (kind().is("function|aggregate|type|scheme|sequence|view|collation")) {
      catalog_.mark_missing(name.name);
    }
  }

  // A mistyped CREATE TABLE must not pass for a statement of some other kind.
  void refuse_unknown() const {
    const Tokens tokens = statement_.tokens;
    Cursor cursor(tokens, grammar_, statement_.end);
    const bool is_known =
        tokens[0].is(Token::Kind::Command) || tokens[0].is(kOtherVerbs) || tokens[0].is(kCountedVerbs);
    // In SQL Server a batch may start with a procedure's name, or a label.
    if (!is_known && (!grammar_.has(Syntax::Procedural) || cursor.at("@ table") || !cursor.peek().is_name())) {
      cursor.refuse("a SQL statement");
    }
    if (statement_.kind_at > 0 || !cursor.accept("create|alter")) return;
    if (cursor.at("@ (") || cursor.is_done() || edit_distance(lower_case(cursor.peek().text), "table") <= 2) {
      cursor.refuse("TABLE, or another kind of object,");
    }
  }

  const Source& source_;
  Catalog& catalog_;
  Grammar grammar_;
  bool is_block_;
  Session session_;
  Statement statement_;
};

}  // namespace

void Session::pass_over(Tokens tokens) const {
  // A ledger is posted and kept where a password must not be.
  const auto is_secret = [](const Token& token) {
    return token.is("password|identified|secret|connection|options|sp_addlinkedsrvlogin|sp_addlogin|sp_password");
  };
  const auto secret = std::find_if(tokens.begin(), tokens.end(), is_secret);
  const std::string excerpt =
      secret == tokens.end() ? excerpt_of(tokens) : excerpt_of({tokens.begin(), secret + 1}) + " …";
  catalog.pass_over(fmt::format("statement \"{}\"", excerpt), tokens[0].where);
}

Object* Session::create(Object::Kind kind, Cursor& cursor) const {
  const bool may_exist = cursor.accept("if not exists");
  const QualifiedName name = cursor.qualified_name();
  if (!catalog.is_taken(name, kind)) return &catalog.create(kind, name);
  if (!may_exist && !is_conditional) {
    throw InputError(name.where, fmt::format("'{}' is defined a second time.", name.spelled()));
  }
  catalog.pass_over(fmt::format("second definition of '{}'", name.spelled()), name.where);
  return nullptr;
}

Catalog run_script(const Source& source, Grammar grammar) {
  Catalog catalog(grammar);
  Runner(source, catalog, false).run(source.text());
  return catalog;
}

}  // namespace coremodels::sql
