#include "formats/sql/read/script.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "formats/sql/read/binary_rows.hpp"
#include "formats/sql/read/pieces.hpp"
#include "formats/sql/read/plain_form.hpp"
#include "formats/sql/read/unread.hpp"

namespace coremodels::sql {
namespace {

// They steer the session or the script, and say nothing on the schema.
constexpr std::string_view kIdleVerbs =
    "set|reset|begin|start|commit|rollback|end|savepoint|release|lock|unlock|print|raiserror|throw|if|else|while|"
    "return|exception|elseif|for|loop|repeat|until|when|"
    "declare|analyze|analyse|vacuum|checkpoint|flush|dbcc|show|discard|stop|change|purge|xa|goto|waitfor";
// They are reported together, by their first word.
constexpr std::string_view kCountedVerbs =
    "insert|replace|update|delete|merge|truncate|copy|load|bulk|values|with|select|grant|revoke|deny|refresh|call";
constexpr std::string_view kOtherVerbs =
    "create|alter|drop|comment|rename|do|exec|execute|prepare|deallocate|cluster|reindex|security|import|listen|notify|"
    "explain|describe|desc|optimize|repair|check|checksum|source|install|reassign|table|abort|fetch|close|signal|"
    "uninstall|unlisten|move|handler|cache|kill|(";

// What a script shares with the files that it includes.
struct Inclusion {
  DecodeContext& context;
  std::string forms{};
  std::vector<const Source*> open{};
  std::size_t bytes = 0;
};

class Runner {
 public:
  Runner(const Source& source, Catalog& catalog, Inclusion& inclusion, bool is_block, bool is_migration = false)
      : source_(source),
        catalog_(catalog),
        inclusion_(inclusion),
        grammar_(catalog.grammar()),
        is_block_(is_block),
        is_migration_(is_migration),
        session_{.catalog = catalog,
                 .is_conditional = is_block || grammar_.has(Syntax::Procedural),
                 .is_migration = is_migration} {}

  // With `origin`, the text is that of a string in the script, and all in it is located there.
  void run(std::string_view text, std::optional<Span> origin = std::nullopt) {
    Statements statements(Lexer(source_, grammar_.dialect, text), *grammar_.dialect, is_block_,
                          catalog_.journal.step > 0);
    for (; statements.read(statement_); std::swap(statement_, previous_)) {
      if (origin) {
        statement_.end = *origin;
        for (Token& token : statement_.tokens) token.where = *origin;
      }
      const Token& verb = statement_.tokens[0];
      if (is_migration_ && !verb.text.starts_with("--"))
        inclusion_.forms += plain_form(statement_.tokens, grammar_) + ";\n";
      const bool is_test = verb.is("if|exception");  // what follows may never run
      session_.is_migration &= !is_test;
      session_.is_conditional |= is_test;
      session_.is_settled = false;
      catalog_.journal.statement = verb.where;
      Cursor cursor(statement_.tokens, grammar_, statement_.end);
      if (catalog_.journal.step > 0 && !verb.is(Token::Kind::Command)) follow_rows(session_, cursor);
      note_hidden_change(catalog_, statement_.tokens, is_migration_);
      if (!apply(cursor)) pass_over();
      if (!statement_.runs_on) catalog_.enclosing_scope.clear();
    }
  }

 private:
  bool apply(Cursor& cursor) {
    const Token& verb = cursor.peek();
    if (verb.is(Token::Kind::Command)) return run_command(verb);
    if (statement_.kind_at > 0) return define();
    if (cursor.accept("comment")) return comment_on(catalog_, cursor);
    if (is_block_) return false;
    if (cursor.accept("rename table|tables")) return rename_tables(cursor);
    if (cursor.accept("do")) return run_block(cursor);
    if (grammar_.has(Syntax::Procedural) && (cursor.accept("exec|execute") || verb.text.starts_with("sp_"))) {
      return run_string(cursor) || call_procedure(catalog_, cursor);
    }
    if (verb.is("set|declare") && cursor.peek(1).text.starts_with('@')) note_assignment(catalog_, statement_.tokens);
    if (grammar_.has(Lexeme::AtVariables) && cursor.at("set|declare @")) set_variable(cursor);
    return choose_schema(cursor) || verb.is(kIdleVerbs) || verb.is(grammar_.dialect->words.idle_verbs);
  }

  bool run_command(const Token& command) {
    const std::size_t end = std::min(command.text.find_first_of(" \t"), command.text.size());
    const std::string name = lower_case(command.text.substr(0, end));
    if (is_one_of(name, {"\\i", "\\ir", "\\include", "\\include_relative", ":r", "source"}))
      return include(command, trim(command.text.substr(end)));
    if (is_one_of(name, {"\\if", "\\elif"})) note_part(catalog_, "test", name, Bearing::Unknown, statement_.tokens);
    if (is_one_of(name, {"\\set", ":setvar"})) note_assignment(catalog_, statement_.tokens);
    return !is_one_of(name, {"\\copy", "\\gexec"}) && !name.starts_with("--");
  }

  bool include(const Token& command, std::string_view argument) {
    const bool is_quoted = !argument.empty() && is_among(argument[0], "'\"");
    const std::string path =
        replace_all(is_quoted ? argument.substr(1, argument.find(argument[0], 1) - 1)
                              : trim(argument.substr(0, std::min(argument.find(';'), argument.find(" --")))),
                    "\\", "/");
    const Source* file = path.empty() ? nullptr : inclusion_.context.open_import(path, &source_);
    if (file == nullptr) {
      note_part(catalog_, "included file", path, Bearing::Missing, statement_.tokens);
      return false;
    }
    constexpr std::size_t kMostNested = 64;
    constexpr std::size_t kLeastCharged = 4096;
    if (file == &source_ || std::ranges::count(inclusion_.open, file) > 0)
      throw InputError(command.where, fmt::format("'{}' includes itself.", path));
    inclusion_.bytes += std::max(file->bytes().size(), kLeastCharged);
    if (inclusion_.open.size() == kMostNested || inclusion_.bytes > kMaxInputBytes)
      throw InputError(command.where, "Too many files are included.");
    inclusion_.open.push_back(&source_);
    const std::size_t step = std::exchange(catalog_.journal.step, std::max<std::size_t>(catalog_.journal.step, 1));
    const Source& text = as_text(*file, inclusion_.context);
    Runner(text, catalog_, inclusion_, false, is_migration_).run(text.text());
    catalog_.journal.step = step;
    inclusion_.open.pop_back();
    return true;
  }

  bool choose_schema(Cursor& cursor) {
    std::vector<std::string> scopes;
    if (cursor.accept("use")) {
      if (grammar_.has(Syntax::UseKeepsSchema)) return true;
      if (grammar_.has(Syntax::Catalogs)) {
        use_place(catalog_, cursor);
        return true;
      }
      scopes.push_back(cursor.dotted_name().back());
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
    Runner block(source_, catalog_, inclusion_, true);
    block.run(body.substr(tag, body.size() - 2 * tag));
    note_block(catalog_, statement_.tokens, block.has_unread_);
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
      Runner(text, catalog_, inclusion_, false).run(text.text(), where);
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
    if (!cursor.accept("=")) return;
    Cursor value = cursor.at("()") ? cursor.group() : Cursor(cursor.take_rest(), grammar_, {});
    if (!value.peek().is(Token::Kind::Text)) return;
    std::string text = value.text();
    if (value.is_done() && cursor.is_done()) catalog_.variables[name] = std::move(text);
  }

  bool rename_tables(Cursor& cursor) {
    bool is_applied = true;
    for (Cursor& pair : cursor.items()) {
      const QualifiedName from = pair.qualified_name();
      Object* table = session_.find_table(from);
      pair.expect("to");
      const QualifiedName name = pair.qualified_name();
      if (Part* view = find_other_relation(catalog_, from)) catalog_.others.rename(*view, subject_of(catalog_, name));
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
    Cursor owner = kind().is("trigger|proc|event") ? Cursor({}, grammar_, {}) : cursor;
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
    if (kind().is("schema") && cursor.accept("@ rename to")) {
      catalog_.rename_schema(after_kind().name(), cursor.name());
      return true;
    }
    return kind().is("index") && alter_index(cursor);
  }

  bool create(Cursor& cursor) {
    const Tokens lead = Tokens(statement_.tokens).subspan(1, statement_.kind_at - 1);
    if (kind().is("index")) return create_index(session_, cursor, lead);
    if (kind().is("type")) return create_type(session_, cursor);
    if (kind().is("table") && is_made_by_a_function(cursor)) return false;
    if (kind().is("table")) {
      create_table(session_, cursor, lead);
    } else if (kind().is("domain")) {
      create_domain(session_, cursor);
    } else if (kind().is("sequence") && grammar_.has(Syntax::Sequences)) {
      create_sequence(session_, cursor);
    } else if (kind().is("database") && !grammar_.dialect->names.usual_schema.empty()) {
      cursor.accept("if not exists");
      catalog_.database = cursor.name();
      catalog_.set_search_path({"$user"});
      return false;
    } else if ((lead.empty() || grammar_.dialect->nests()) && is_on_schema()) {
      cursor.accept("if not exists");
      cursor.accept("authorization");
      const QualifiedName name = cursor.qualified_name();
      const bool is_database = grammar_.has(Syntax::SchemasAreDatabases);
      catalog_.schemas[name.name] = {name.where, is_database ? spelling_of(cursor.take_rest()) : ""};
      if (!is_database && !grammar_.dialect->nests()) catalog_.enclosing_scope = name.name;
      if (grammar_.dialect->names.usual_schema.empty()) return true;
      catalog_.set_search_path({name.name});
      if (!name.scope.empty()) catalog_.database = name.scope;
    } else {
      return false;
    }
    return true;
  }

  bool is_made_by_a_function(const Cursor& cursor) const {
    return grammar_.has(Syntax::OpenOptions) &&
           (cursor.at("function @") || cursor.at("@ as @ ()") || cursor.at("if not exists @ as @ ()")) &&
           !has_word(statement_.tokens, cursor.at("function") ? "" : "select");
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
    const bool may_be_absent = cursor.accept("if exists") || is_block_;
    const bool cascades = statement_.tokens.back().is("cascade");
    for (Cursor& item : cursor.items()) {
      if (!item.at_name()) continue;
      const QualifiedName name = item.qualified_name();
      if (kind().is("index")) {
        drop_index(name, item);
      } else if (is_on_schema()) {
        catalog_.drop_schema(name.name);
        drop_parts_in(catalog_, name.name);
      } else if (kind().is("table") && !statement_.tokens[1].is("temporary")) {
        drop_table(name, may_be_absent, cascades);
      } else if (kind().is("view") && find_other_relation(catalog_, name) == nullptr) {
        if (catalog_.find_relation(name) == nullptr) drop_table(name, may_be_absent, cascades);
      } else if (kind().is("sequence|type|domain")) {
        Object* object = kind().is("sequence") ? catalog_.find_relation(name) : catalog_.find_type(name);
        if (object != nullptr) catalog_.drop(*object, cascades);
      }
      drop_parts(catalog_, kind(), name, item, cascades);
      catalog_.forget(object_named(name));
    }
    return true;
  }

  // One that the script has not made may be another file's, unless the script goes on to make it.
  void drop_table(const QualifiedName& name, bool may_be_absent, bool cascades) {
    if (catalog_.temporary_tables.erase(grammar_.identity_of(name.name)) > 0) {
      Object* scratch = catalog_.find_relation(name);
      if (scratch != nullptr && scratch->is_temporary) catalog_.drop(*scratch);
      return;
    }
    if (Object* table = session_.find_table(name, !may_be_absent)) return catalog_.drop(*table, cascades);
    if (may_be_absent || session_.is_conditional || session_.is_settled ||
        find_other_relation(catalog_, name) != nullptr)
      return;
    note_part(catalog_, "statement", subject_of(catalog_, name), Bearing::Unknown, statement_.tokens);
  }

  void drop_index(const QualifiedName& name, Cursor cursor) {
    Object* table =
        cursor.accept("on") ? catalog_.find_relation(cursor.qualified_name()) : catalog_.table_of_index(name);
    if (table == nullptr) return;
    catalog_.journal.note(Journal::Deed::Altered, {table, 0}, table->name);
    for (Constraint* index : catalog_.find_constraints(*table, name.name)) {
      if (!index->is(Constraint::Kind::Foreign)) catalog_.drop_constraint(*table, *index);
    }
  }

  std::string object_named(const QualifiedName& name) const {
    return fmt::format("{} '{}'", kind().is("proc") ? "procedure" : lower_case(kind().text), name.spelled());
  }

  void pass_over() {
    const Tokens tokens = statement_.tokens;
    if (is_block_) {
      if (statement_.kind_at > 0 && !session_.is_settled) note_unread(catalog_, statement_, {});
      has_unread_ |= tokens[0].is("call");
      return;
    }
    refuse_unknown();
    if (!session_.is_settled) note_unread(catalog_, statement_, previous_.tokens);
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
    const bool is_needed = kind().is("extension|collation") || (kind().is("type") && cursor.at("as range"));
    Snippet whole(is_needed ? Tokens(statement_.tokens) : Tokens());
    catalog_.bind(whole, {});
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
    const bool is_known = tokens[0].is(Token::Kind::Command) || tokens[0].is(kOtherVerbs) ||
                          tokens[0].is(kCountedVerbs) || tokens[0].is(grammar_.dialect->words.other_verbs);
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
  Inclusion& inclusion_;
  Grammar grammar_;
  bool is_block_;
  bool is_migration_;
  bool has_unread_ = false;  // of a block
  Session session_;
  Statement statement_;
  Statement previous_;
};

}  // namespace

std::string run_script(const Script& script, Catalog& catalog) {
  Inclusion inclusion{script.context};
  Runner runner(script.source, catalog, inclusion, false, script.is_migration);
  runner.run(script.text);
  catalog.drop_temporary_tables();
  return std::move(inclusion.forms);
}

}  // namespace coremodels::sql
