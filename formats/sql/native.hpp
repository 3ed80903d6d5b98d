#pragma once

#include <string>
#include <string_view>

#include "core/model/schema.hpp"

// The facts by which the reader tells the writer what only SQL has, by their keys.
//
// `sql` in a value is a list of pieces, so that nothing in it is written for a name that is gone. A piece is text,
// {"column", "text"?}, {"sequence", "scope", "options", "owned"} or {"boolean"}.
namespace coremodels::sql::native {

// Of the schema.
constexpr std::string_view kDialect = "dialect";
constexpr std::string_view kServerNames = "server names";      // a constraint has a name such as MySQL makes up
constexpr std::string_view kPrerequisite = "prerequisite";     // a statement that tables rely on
constexpr std::string_view kSchemaOptions = "schema options";  // {"scope", "options"}

// Of a type.
constexpr std::string_view kCreateType = "create type";  // an enum or a record that is a type of its own
constexpr std::string_view kOptions = "table options";   // {"lead", "sql"}
constexpr std::string_view kParents = "inherits";        // shapes: the tables
constexpr std::string_view kPartition = "partition";     // {"name", "scope", "of"?, "bound", "sql"}
constexpr std::string_view kCheck = "check";             // {"name", "sql", "portable"?: the same for any server}
constexpr std::string_view kRule = "table rule";         // {"name", "sql"}
constexpr std::string_view kIndex = "index";             // a layout, with "name", "unique" and "columns" if it is plain
constexpr std::string_view kProperty = "property";       // SQL Server's name for the description; also of a column
// These follow the key that they add to, and name its columns in "of".
constexpr std::string_view kLayout = "key layout";          // {"lead", "head", "parts", "tail", "index"}
constexpr std::string_view kAction = "referential action";  // {"event", "effect", "columns"}

// Of a column, or of a domain.
constexpr std::string_view kColumn = "column";       // {"type"?, "serial"?, "checks", "nullable"?, "inherited"?}
constexpr std::string_view kInitial = "default";     // {"sql", "name", "means"?}
constexpr std::string_view kGenerator = "identity";  // {"sql"}
constexpr std::string_view kClause = "clause";       // {"sql"}

// Of a column that was read from a catalog: the text of its default.
constexpr std::string_view kCatalogDefault = "column_default";

// What a default "means" that every server can say.
constexpr std::string_view kNow = "now";
constexpr std::string_view kUtcNow = "utc now";
constexpr std::string_view kToday = "today";
constexpr std::string_view kNewUuid = "new uuid";

// Whichever feature it has.
const Fact* find(const Facts& facts, std::string_view key);
bool is(const Fact& fact, std::string_view key);

}  // namespace coremodels::sql::native
