#include "formats/sql/read/unread.hpp"

#include <array>

#include "core/text/digest.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/read/plain_form.hpp"
#include "formats/sql/read/queries.hpp"

namespace coremodels::sql {
namespace {

// They work on rows, on the session or on what is said in prose.
constexpr std::string_view kVerbsOfNoBearing =
    "insert|replace|update|delete|merge|truncate|copy|load|bulk|values|with|select|refresh|comment|cluster|reindex|"
    "listen|notify|unlisten|explain|describe|desc|optimize|repair|check|checksum|table|abort|fetch|close|signal|move|"
    "handler|cache|kill|deallocate|(";
constexpr std::string_view kVerbsOfAccess = "grant|revoke|deny|security|reassign|install|uninstall";
constexpr std::string_view kKindsOfData = "table|type|domain";
// They say how rows are stored, who sees them or what runs after a write.
constexpr auto kHarmlessActions = std::to_array<std::string_view>({
    "enable|disable|force|cluster|replica|owner|reset|rebuild|reorganize|analyze|optimize|repair|order",
    "no force",
    "set (|tablespace|logged|unlogged|without|access|tblproperties|options|tag",
    "unset|auto_increment|row_format|key_block_size|default|charset|character|collate|stats_persistent",
    "alter index|constraint",
    "modify ttl|setting|order|sample",
    "remove|freeze|suspend|resume|recluster",
    "clear index|projection|statistics",
    "add|drop search|row|clustering",
    "alter|modify column @ set|unset tag|tags|masking|mask",
    "alter column @ set statistics|storage|compression|increment|start|cache|visible|invisible|options|(",
    "alter @ set statistics|storage|compression|increment|start|cache|visible|invisible|options|(",
    "alter column @ reset|restart",
    "alter @ reset|restart",
    "add|coalesce partition",
    "drop index|key",
});

std::string noun_of(const Token& kind) {
  return kind.is("proc") ? "procedure" : kind.is("search") ? "text search" : lower_case(kind.text);
}

// The words of a form, those inside its strings too.
std::vector<std::string> words_in(std::string form) {
  std::ranges::replace_if(
      form, [](char c) { return !is_word_character(c) && is_ascii(c); }, ' ');
  std::vector<std::string> words = split(lower_case(form), ' ');
  std::erase(words, "");
  return words;
}

struct Code {
  bool defines_data = false;
  bool defines_other = false;
  bool is_dynamic = false;
  std::string callees;  // the forms of the routines that it names and that may alter tables
};

Code scan(const Catalog& catalog, const std::string& form) {
  const std::vector<std::string> words = words_in(form);
  const auto word = [&](std::size_t at) { return at < words.size() ? std::string_view(words[at]) : ""; };
  Code code;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (is_one_of(word(at), {"create", "alter", "drop", "rename"})) {
      std::size_t kind = at + 1;
      while (is_one_of(word(kind), {"or", "replace", "unique", "unlogged", "materialized", "foreign"})) ++kind;
      const bool is_of_data =
          is_one_of(word(kind), {"table", "view", "type", "domain", "schema"}) || word(kind - 1) == "unique";
      (is_of_data ? code.defines_data : code.defines_other) = true;
    }
    code.defines_data |= is_one_of(word(at), {"addgeometrycolumn", "dropgeometrycolumn", "dropgeometrytable"});
    code.is_dynamic |= is_one_of(word(at), {"execute", catalog.grammar().has(Syntax::Procedural) ? "exec" : "prepare",
                                            "sp_executesql"}) &&
                       !is_one_of(word(at + 1), {"function", "procedure", "on", "as"});
    if (const auto callee = catalog.altering_routines.find(words[at]); callee != catalog.altering_routines.end())
      code.callees += callee->second;
  }
  return code;
}

class Noter {
 public:
  Noter(Catalog& catalog, const Statement& statement)
      : catalog_(catalog),
        grammar_(catalog.grammar()),
        tokens_(statement.tokens),
        kind_(tokens_[statement.kind_at]),
        is_definition_(statement.kind_at > 0),
        rest_(tokens_.subspan(statement.kind_at + 1), grammar_, statement.end) {}

  void note(Tokens before) {
    const Token& verb = tokens_[0];
    if (verb.is(Token::Kind::Command)) {
      if (verb.text.starts_with("\\gexec")) note_part(catalog_, "dynamic SQL", "\\gexec", Bearing::Unknown, before);
    } else if (is_definition_) {
      note_definition();
    } else if (verb.is("call|exec|execute|prepare") ||
               (grammar_.has(Syntax::Procedural) && verb.text.starts_with("sp_"))) {
      note_call();
    } else if (verb.is(kVerbsOfAccess)) {
      note_part(catalog_, "right of access", upper_case(verb.text), Bearing::Definition, tokens_);
    } else if (verb.is("select|with")) {
      note_query();
    } else if (!verb.is(kVerbsOfNoBearing)) {
      note_statement(Bearing::Unknown);
    }
  }

 private:
  // Named by its first words.
  void note_statement(Bearing bearing) {
    const std::size_t count = tokens_.size() > 1 && tokens_[1].is(Token::Kind::Word) ? 2 : 1;
    note_part(catalog_, "statement", upper_case(plain_form(tokens_.first(count), grammar_)), bearing, tokens_);
  }

  void note_query() {
    Cursor cursor(tokens_, grammar_, {});
    cursor.take_until("into");
    const bool is_insert = cursor.mark() > 0 && tokens_[cursor.mark() - 1].is("insert|merge");
    if (cursor.accept("into") && !is_insert) {
      const bool is_kept = !cursor.at("temp|temporary|outfile|dumpfile") && !is_among(cursor.peek().text[0], "@#");
      return is_kept ? note_statement(Bearing::Unknown) : note_assignment(catalog_, tokens_);
    }
    const Code code = scan(catalog_, plain_form(tokens_, grammar_));
    if (code.defines_data || !code.callees.empty())
      note_part(catalog_, "call", "SELECT", Bearing::Unknown, tokens_).form += code.callees;
    if (tokens_.size() > 1 && tokens_[1].text.starts_with('@')) note_assignment(catalog_, tokens_);
  }

  void note_call() {
    Cursor cursor = tokens_[0].text.starts_with("sp_") ? Cursor(tokens_, grammar_, {}) : rest_;
    cursor.accept("@ =");
    const bool is_call = tokens_[0].is("call") || grammar_.has(Syntax::Procedural);
    const QualifiedName routine = is_call && cursor.peek().is_name() ? cursor.qualified_name() : QualifiedName{};
    const std::string name = lower_case(routine.name);
    if (name.ends_with("extendedproperty")) return;
    const bool is_the_servers =
        name.starts_with("sp_") && !matches_any(name, "sp_executesql|sp_rename|sp_bind*|sp_unbind*|sp_msforeach*");
    const bool is_known = !catalog_.others.named("procedure", subject_of(catalog_, routine)).empty();
    const auto altering = catalog_.altering_routines.find(name);
    const bool alters = altering != catalog_.altering_routines.end();
    if (is_known && !alters) return;
    Part& part =
        note_part(catalog_, is_call ? "call" : "dynamic SQL", name.empty() ? upper_case(tokens_[0].text) : name,
                  is_the_servers && !alters ? Bearing::Definition : Bearing::Unknown, tokens_);
    if (part.bearing == Bearing::Unknown)
      part.form += " " + catalog_.others.variables + (alters ? altering->second : "");
  }

  void note_definition() {
    rest_.accept("concurrently");
    if (!rest_.accept("if not exists")) rest_.accept("if exists");
    rest_.accept("only");
    if (kind_.is("search")) rest_.skip();
    if (!rest_.peek().is_name() || rest_.at("on")) return note_statement(bearing_of_unnamed());
    const std::size_t start = rest_.mark();
    rest_.accept("@");
    const QualifiedName name = Cursor(rest_.since(start), grammar_, {}).qualified_name();
    const std::string subject = subject_of(catalog_, name);
    if (tokens_[0].is("create") || (kind_.is("view|function|procedure|proc|trigger") && restates())) {
      note_object(name, subject);
    } else if (!move_part(name)) {
      note_part(catalog_, "statement", subject, bearing_of_alteration(), tokens_);
    }
  }

  Bearing bearing_of_unnamed() const {
    const bool is_rule = kind_.is(kKindsOfData) || (kind_.is("index") && tokens_[1].is("unique"));
    return is_rule ? Bearing::Unknown : Bearing::Definition;
  }

  // Whether an ALTER says the whole object anew.
  bool restates() const {
    Cursor cursor = rest_;
    cursor.take_until("as");
    return !cursor.is_done();
  }

  Bearing bearing_of_alteration() const {
    if (!kind_.is(kKindsOfData) && !kind_.is("view|schema|database")) return Bearing::Definition;
    if (kind_.is("view|schema|database")) return rest_.at("rename|modify") ? Bearing::Unknown : Bearing::Definition;
    Bearing most = Bearing::Definition;
    for (const Cursor& action : Cursor(rest_).items()) most = std::max(most, bearing_of_action(action));
    return most;
  }

  bool move_part(const QualifiedName& name) {
    Cursor cursor = rest_;
    cursor.accept("()");
    const bool is_of_schema = cursor.accept("set schema");
    if (!is_of_schema && !cursor.accept("rename to")) return false;
    const QualifiedName given = cursor.qualified_name();
    const QualifiedName moved = is_of_schema
                                    ? QualifiedName{given.name, name.name}
                                    : QualifiedName{given.scope.empty() ? name.scope : given.scope, given.name};
    Part* view = kind_.is("table|view") ? find_other_relation(catalog_, name) : nullptr;
    const std::vector<Part*> parts =
        view != nullptr ? std::vector{view} : catalog_.others.named(noun_of(kind_), subject_of(catalog_, name));
    for (Part* part : parts) catalog_.others.rename(*part, subject_of(catalog_, moved));
    return !parts.empty();
  }

  void note_object(const QualifiedName& name, const std::string& subject) {
    const Tokens body = tokens_.last(remaining());
    if (kind_.is("view") && has_word(tokens_.first(3), "temp|temporary")) return;
    const bool is_on_view = kind_.is("index") && table_after_on() == nullptr && view_after_on() != nullptr;
    Part part{.noun = noun_of(kind_),
              .subject = subject,
              .bearing = is_on_view ? Bearing::Definition : bearing_of_unnamed(),
              .form = replace_all(replace_all(plain_form(body, grammar_), "execute procedure", "execute function"),
                                  " not deferrable initially immediate", ""),
              .where = tokens_[0].where};
    if (kind_.is("extension")) part.form.clear();  // a dump says the schema and leaves out the version
    if (kind_.is("function|procedure|proc|aggregate")) {
      if (rest_.at("()") && grammar_.has(Syntax::UserTypes))
        part.signature = plain_form(body.first(body[0].width), grammar_);
      const Code code = scan(catalog_, part.form);
      if (code.defines_data || !code.callees.empty() || (code.is_dynamic && !code.defines_other)) {
        catalog_.altering_routines[lower_case(name.name)] = " " + digest16(part.form + code.callees);
      } else if (part.signature.empty()) {
        catalog_.altering_routines.erase(lower_case(name.name));
      }
    }
    const Object* owner = kind_.is("trigger|policy|rule") ? table_after_on() : nullptr;
    if (owner != nullptr) part.signature = owner->name;
    if (kind_.is("view")) {
      part.name = name.name;
      part.query.assign(body.begin(), body.end());
      bind_view(catalog_, part);
    }
    Part& added = catalog_.others.add(std::move(part));
    if (owner != nullptr) catalog_.others.note_use(owner, added, true);
    if (is_on_view) catalog_.others.note_use(view_after_on(), added, true);
    if (kind_.is("view")) note_what_it_reads(added);
  }

  std::size_t remaining() const {
    return static_cast<std::size_t>(rest_.is_done() ? 0 : tokens_.data() + tokens_.size() - &rest_.peek());
  }

  std::optional<QualifiedName> name_after_on() const {
    for (std::size_t at = tokens_.size() - remaining(); at + 1 < tokens_.size(); ++at) {
      if (tokens_[at].is("on|to") && tokens_[at + 1].is_name() && !tokens_[at + 1].is("insert|update|delete|select"))
        return name_at(at + 1);
    }
    return std::nullopt;
  }
  const Object* table_after_on() const {
    const std::optional<QualifiedName> name = name_after_on();
    return name ? catalog_.find_relation(*name) : nullptr;
  }
  const Part* view_after_on() const {
    const std::optional<QualifiedName> name = name_after_on();
    return name ? find_other_relation(catalog_, *name) : nullptr;
  }

  QualifiedName name_at(std::size_t at) const {
    const auto name = [&](std::size_t place) { return grammar_.name_of(tokens_[place]); };
    const bool has_scope = at + 2 < tokens_.size() && tokens_[at + 1].is(".") && tokens_[at + 2].is_name();
    return has_scope ? QualifiedName{name(at), name(at + 2)} : QualifiedName{"", name(at)};
  }

  void note_what_it_reads(Part& view) {
    for (std::size_t at = tokens_.size() - remaining(); at + 1 < tokens_.size(); ++at) {
      if (!tokens_[at].is("from|join")) continue;
      while (at + 2 < tokens_.size() && tokens_[at + 1].is("(")) ++at;
      if (!tokens_[at + 1].is_name()) continue;
      const QualifiedName name = name_at(at + 1);
      const void* read = catalog_.find_relation(name);
      if (read == nullptr) read = find_other_relation(catalog_, name);
      if (read != nullptr) catalog_.others.note_use(read, view, false);
    }
  }

  Catalog& catalog_;
  const Grammar& grammar_;
  Tokens tokens_;
  const Token& kind_;
  bool is_definition_;
  Cursor rest_;
};

}  // namespace

void note_unread(Catalog& catalog, const Statement& statement, Tokens before) {
  Noter(catalog, statement).note(before);
}

void note_block(Catalog& catalog, Tokens block, bool has_unread) {
  const Code code = scan(catalog, plain_form(block, catalog.grammar()));
  const bool is_unknown = has_unread || code.is_dynamic || !code.callees.empty();
  note_part(catalog, "block", "DO", is_unknown ? Bearing::Unknown : Bearing::Definition, block).form += code.callees;
}

void note_hidden_change(Catalog& catalog, Tokens statement, bool is_migration) {
  Cursor cursor(statement, catalog.grammar(), {});
  const auto is_at_catalog = [&] {
    cursor.accept("pg_catalog .");
    // A dump of SQLite inserts its virtual tables.
    return cursor.at("pg_attrdef|pg_attribute|pg_class|pg_constraint|pg_enum|pg_index|pg_type") ||
           (cursor.at("sqlite_master|sqlite_schema") && !statement[0].is("insert"));
  };
  const bool sweeps =
      cursor.at("create or replace schema|database") || (cursor.at("drop extension") && statement.back().is("cascade"));
  const bool changes_rows = cursor.accept("update") || cursor.accept("delete|insert from|into");
  if (changes_rows ? is_at_catalog()
                   : cursor.at("replace table @") || (sweeps && is_migration && !catalog.objects().empty()))
    note_part(catalog, "statement", upper_case(statement[0].text), Bearing::Unknown, statement);
}

void note_assignment(Catalog& catalog, Tokens statement) {
  catalog.others.variables = digest16(catalog.others.variables + plain_form(statement, catalog.grammar()));
}

// A statement that runs twice may do more than one that runs once.
Part& note_part(Catalog& catalog, std::string noun, std::string subject, Bearing bearing, Tokens tokens) {
  std::string form = plain_form(tokens, catalog.grammar());
  const std::size_t times = bearing == Bearing::Unknown ? ++catalog.times_run[digest16(form)] : 1;
  if (times > 1) form += " (run " + std::to_string(times) + ")";
  catalog.has_unknown_parts |= bearing >= Bearing::Unknown;
  return catalog.others.add({.noun = std::move(noun),
                             .subject = std::move(subject),
                             .bearing = bearing,
                             .form = form,
                             .where = tokens.empty() ? Span{} : tokens[0].where,
                             .signature = digest16(form)});
}

void drop_parts(Catalog& catalog, const Token& kind, const QualifiedName& name, Cursor rest, bool cascades) {
  const std::string noun = kind.is("table") ? "virtual table" : noun_of(kind);
  std::vector<Part*> parts = catalog.others.named(noun, subject_of(catalog, name));
  const std::size_t start = rest.mark();
  const std::string signature = rest.accept("()")                     ? plain_form(rest.since(start), catalog.grammar())
                                : rest.accept("on") && rest.at_name() ? rest.qualified_name().name
                                                                      : "";
  const auto is_it = [&](const Part* part) { return part->signature == signature; };
  if (std::ranges::any_of(parts, is_it)) std::erase_if(parts, std::not_fn(is_it));
  for (Part* part : parts) catalog.others.drop(*part, cascades);
}

void drop_parts_in(Catalog& catalog, const std::string& scope) {
  const std::string lead = subject_of(catalog, {scope, ""});
  if (lead.empty() && catalog.grammar().has(Syntax::SchemasAreDatabases)) return;
  for (const Part& part : catalog.others.all()) {
    const bool is_in_it = lead.empty() ? part.subject.find('.') == std::string::npos : part.subject.starts_with(lead);
    if (part.is_gone || !is_in_it || (!is_relation(part.noun) && !is_one_of(part.noun, {"function", "procedure"})))
      continue;
    for (Part* member : catalog.others.named(part.noun, part.subject)) catalog.others.drop(*member, true);
  }
}

std::string subject_of(const Catalog& catalog, const QualifiedName& name) {
  const std::string scope = catalog.grammar().has(Syntax::SchemasAreDatabases) ? "" : catalog.scope_for(name);
  return catalog.grammar().identity_of(scope.empty() ? name.name : scope + "." + name.name);
}

Part* find_other_relation(const Catalog& catalog, const QualifiedName& name) {
  for (const char* noun : {"view", "virtual table", "synonym"}) {
    const std::vector<Part*> parts = catalog.others.named(noun, subject_of(catalog, name));
    if (!parts.empty()) return parts.front();
  }
  return nullptr;
}

Bearing bearing_of_action(Cursor action) {
  return action.accept_any(kHarmlessActions) ? Bearing::Definition : Bearing::Unknown;
}

}  // namespace coremodels::sql
