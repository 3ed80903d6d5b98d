#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/sql/read/cursor.hpp"

// The one reader of SELECT: a query's columns, their types, and where each comes from.
namespace coremodels::sql {

// What the caller knows of a table or view that a query may read.
struct KnownTable {
  struct Column {
    std::string name;
    std::string type{};  // as SQL spells it; empty if unknown
  };

  std::vector<Column> columns{};
  bool is_complete = false;  // otherwise it may have any other column
};

// A column of a table that the query reads, or a member of one.
struct Origin {
  std::size_t table;  // in `Query::tables`
  std::string column;
  std::vector<std::string> members{};
  bool is_named = false;    // the query spells it out, and so fails without it
  bool is_missing = false;  // the table lacks it, and nothing else in reach has it
};
using Origins = std::vector<std::uint32_t>;  // places in `Query::origins`, sorted

struct QueryColumn {
  std::string name{};  // as the server would store it
  std::string type{};  // empty if unknown
  Origins origins{};
  // Where the type is exact and no mere kind: the origin that has it, or the cast that gives it.
  std::optional<std::uint32_t> typed_as{};
  Tokens cast{};
  Span where{};
};

struct Query {
  struct Table {
    const KnownTable* known;  // null if the caller has none
    std::string name;
    bool is_traced = true;      // the origins are all that the query takes from it
    bool is_passed_on = false;  // a `*` gives the result its unknown columns
  };

  bool was_read() const { return problem.empty(); }

  std::vector<QueryColumn> columns{};
  bool is_complete = false;  // otherwise it has further columns, which are unknown
  std::vector<Table> tables{};
  std::vector<Origin> origins{};
  Origins filters{};                      // they decide which rows there are
  std::vector<std::string> unresolved{};  // names that nothing in their reach has
  std::string problem{};                  // why it could not be read
};

struct QueryContext {
  Grammar grammar;
  // By the parts of its name. The table must outlive the query.
  std::function<const KnownTable*(const std::vector<std::string>& name)> find_table;
  // A common table expression whose name starts so is a copy of a table's own query, and stands for that table.
  std::string_view inlined_prefix{};
};

// Both refuse nesting past the limit. Whatever else cannot be read is the query's `problem`.
Query read_query(Tokens tokens, const QueryContext& context);
// The result has no `cast` and no `where`.
Query read_query(std::string text, const QueryContext& context);

}  // namespace coremodels::sql
