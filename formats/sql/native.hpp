#pragma once

#include <algorithm>

#include "core/compare/unread.hpp"
#include "core/model/schema.hpp"

// The facts by which the reader tells the writer what only SQL has, by their keys. Each struct is a view of the value
// of one, and `make` gives such a value. `sql` in one is a list of Pieces, so that nothing in it is written for a name
// that is gone.
namespace coremodels::sql::native {

// Of the schema.
constexpr std::string_view kDialect = "dialect";
constexpr std::string_view kServerNames = "server names";   // a constraint has a name such as a server makes up
constexpr std::string_view kPrerequisite = "prerequisite";  // a statement that tables rely on
constexpr std::string_view kSchemaOptions = "schema options";
constexpr std::string_view kView = "view";  // just before its part; of a type, once it is a dataset
// Of a type.
constexpr std::string_view kCreateType = "create type";  // an enum or a record that is a type of its own
constexpr std::string_view kOptions = "table options";
constexpr std::string_view kParents = "inherits";  // shapes: the tables
constexpr std::string_view kPartition = "partition";
constexpr std::string_view kCheck = "check";
constexpr std::string_view kRule = "table rule";
constexpr std::string_view kIndex = "index";
constexpr std::string_view kProperty = "property";         // the server's name for the description; also of a column
constexpr std::string_view kFormerNames = "former names";  // the first first; also of a column
constexpr std::string_view kLayout = "key layout";         // this and the next follow the key that they add to
constexpr std::string_view kAction = "referential action";
constexpr std::string_view kDatabase = "database";  // its name, and that of the table's schema
constexpr std::string_view kMembers = "members";    // the record is no table; the names of its fields
constexpr std::string_view kBare =
    "bare";  // its name is as the script spelled it, and the server folds it; also of a column
constexpr std::string_view kSetting = "setting";  // `key = value`; also of a column
// Of a column, or of a domain.
constexpr std::string_view kColumn = "column";
constexpr std::string_view kInitial = "default";
constexpr std::string_view kGenerator = "identity";
constexpr std::string_view kClause = "clause";
constexpr std::string_view kCatalogDefault = "column_default";  // text, from a connector that reads a catalog

// What a default means that every server can say.
constexpr std::string_view kNow = "now";
constexpr std::string_view kUtcNow = "utc now";
constexpr std::string_view kToday = "today";
constexpr std::string_view kNewUuid = "new uuid";

// Whichever feature it has.
inline bool is(const Fact& fact, std::string_view key) {
  using enum Feature;
  return (fact.feature == Spelling || fact.feature == NativeNote || fact.feature == NativeConstraint) &&
         fact.key == key && !UnreadPart::is(&fact);
}

inline const Fact* find(const Facts& facts, std::string_view key) {
  const auto found = std::find_if(facts.begin(), facts.end(), [&](const Fact& fact) { return is(fact, key); });
  return found != facts.end() ? &*found : nullptr;
}

// `object`, with those of the members that are not null.
inline Value present(const std::vector<Member>& members, Value object = Value::object()) {
  for (const Member& member : members) {
    if (!member.value.is_null()) object.add(member.key, member.value);
  }
  return object;
}

// Text, or an object with one of `column`, `truth` and `sequence`.
struct Piece {
  static Value of_column(const std::string& name) { return Value::object({{"column", name}}); }
  static Value of_word(const std::string& name, Value word) {
    return Value::object({{"column", name}, {"text", std::move(word)}});
  }
  static Value of_truth(bool truth) { return Value::object({{"boolean", truth}}); }
  static Value of_sequence(const std::string& name, const std::string& scope, const std::string& options, bool owned) {
    return Value::object({{"sequence", name}, {"scope", scope}, {"options", options}, {"owned", owned}});
  }
  const Value& stored;
  const Value& column() const { return stored["column"]; }
  const Value& word() const { return stored["text"]; }
  const Value& truth() const { return stored["boolean"]; }
  const Value& sequence() const { return stored["sequence"]; }
  const Value& scope() const { return stored["scope"]; }
  const Value& options() const { return stored["options"]; }
  const Value& owned() const { return stored["owned"]; }
};

// SQL with little else: kGenerator, kClause, kRule, kCheck, kInitial, kOptions, and each check of a kColumn.
struct Clause {
  static Value plain(Value sql) { return Value::object({{"sql", std::move(sql)}}); }
  static Value named(const std::string& name, Value sql) {
    return Value::object({{"name", name}, {"sql", std::move(sql)}});
  }
  static Value options(const std::string& lead, Value sql) {
    return Value::object({{"lead", lead}, {"sql", std::move(sql)}});
  }
  static Value check(const std::string& name, const Value& sql, const std::string& tail, const Value& portable) {
    return present({{"name", name}, {"sql", sql}, {"tail", tail}, {"portable", portable}});
  }
  static Value initial(const std::string& name, const Value& sql, std::string_view meaning) {
    return present({{"sql", sql}, {"name", name}, {"means", meaning.empty() ? Value() : meaning}});
  }
  const Value& stored;
  const Value& sql() const { return stored["sql"]; }
  const Value& portable() const { return stored["portable"]; }  // the same for any server, or null
  const std::string& name() const { return stored["name"].text(); }
  const std::string& meaning() const { return stored["means"].text(); }
  const std::string& lead() const { return stored["lead"].text(); }
  const std::string& tail() const { return stored["tail"].text(); }
};

// The value of a fact with no key: SQL that is left out, because it needs something that is.
struct LeftOut {
  static Value make(std::string_view noun, const std::string& sql) {
    return Value::object({{"left out", noun}, {"sql", sql}});
  }
  const Value& stored;
  const std::string& noun() const { return stored["left out"].text(); }  // empty for any other value
  const std::string& sql() const { return stored["sql"].text(); }
};

struct ColumnSpelling {
  // Null for what the script does not say.
  static Value make(Value checks, Value type, bool is_serial, Value nullable, bool is_inherited) {
    return present({{"checks", std::move(checks)},
                    {"type", std::move(type)},
                    {"serial", is_serial ? Value(true) : Value()},
                    {"nullable", std::move(nullable)},
                    {"inherited", is_inherited ? Value(true) : Value()}});
  }
  const std::vector<Value>& checks() const { return stored["checks"].items(); }
  const Value* type() const { return stored.find("type"); }
  const Value* nullable() const { return stored.find("nullable"); }
  bool is_serial() const { return stored["serial"].is_true(); }
  bool is_inherited() const { return stored["inherited"].is_true(); }
  const Value& stored;
};

// `lead INDEX name head (parts) tail`: a kIndex, or the kLayout of the key on the columns `of`.
struct Index {
  static Value layout(const std::string& lead, const Value& head, const Value& parts, const Value& tail,
                      bool is_index) {
    return Value::object({{"lead", lead}, {"head", head}, {"parts", parts}, {"tail", tail}, {"index", is_index}});
  }
  static Value of_key(const Value& layout, const Value& of) { return present({{"of", of}}, layout); }
  static Value make(const Value& layout, const std::string& name, bool is_unique, const Value& columns) {
    return present({{"name", name}, {"unique", is_unique}, {"columns", columns}}, layout);
  }
  const Value& stored;
  const std::string& lead() const { return stored["lead"].text(); }
  const std::string& name() const { return stored["name"].text(); }
  const Value& head() const { return stored["head"]; }
  const Value& parts() const { return stored["parts"]; }
  const Value& tail() const { return stored["tail"]; }
  const Value& of() const { return stored["of"]; }
  const Value& columns() const { return stored["columns"]; }  // null unless it is plain
  bool is_index() const { return stored["index"].is_true(); }
  bool is_unique() const { return stored["unique"].is_true(); }
};

struct Action {
  static Value make(const Value& of, const std::string& event, const std::string& effect, const Value& columns) {
    return Value::object({{"of", of}, {"event", event}, {"effect", effect}, {"columns", columns}});
  }
  const Value& stored;
  const Value& of() const { return stored["of"]; }
  const Value& columns() const { return stored["columns"]; }
  const std::string& event() const { return stored["event"].text(); }
  const std::string& effect() const { return stored["effect"].text(); }
};

struct Partition {
  static Value make(const std::string& name, const std::string& scope, const std::string& bound, const Value& sql,
                    const Value& of) {
    return present({{"of", of}}, Value::object({{"name", name}, {"scope", scope}, {"bound", bound}, {"sql", sql}}));
  }
  const Value& stored;
  const std::string& name() const { return stored["name"].text(); }
  const std::string& scope() const { return stored["scope"].text(); }
  const std::string& bound() const { return stored["bound"].text(); }
  const Value& sql() const { return stored["sql"]; }
  const Value& of() const { return stored["of"]; }  // the scope and name of a partition that it is part of
};

struct SchemaOptions {
  static Value make(const std::string& scope, const std::string& said) {
    return Value::object({{"scope", scope}, {"options", said}});
  }
  const Value& stored;
  const std::string& scope() const { return stored["scope"].text(); }
  const std::string& options() const { return stored["options"].text(); }
};

struct View {
  static Value make(const std::string& name, const std::string& scope, const Value& columns, const Value& missing,
                    const std::string& outline) {
    return present(
        {{"name", name}, {"scope", scope}, {"columns", columns}, {"missing", missing}, {"outline", outline}});
  }

  const std::string& name() const { return value["name"].text(); }
  const std::string& scope() const { return value["scope"].text(); }
  const Value& columns() const { return value["columns"]; }  // each with its type, or ""; null if they are not known
  const Value& missing() const { return value["missing"]; }  // each a table, and a column that it names there in vain
  const std::string& outline() const { return value["outline"].text(); }  // a digest that respelling does not move

  const Value& value;
};

}  // namespace coremodels::sql::native
