#pragma once

#include <map>

#include "formats/sql/query/relation.hpp"

namespace coremodels::sql::query {

using Name = std::vector<std::string>;  // its parts

// Binds a query as it reads it, FROM first, so each common table expression is worked out once and no tree is kept.
// It throws an InputError for what it cannot read.
class Binder {
 public:
  explicit Binder(const QueryContext& context) : context_(context) {}

  Query read(Cursor cursor);

 private:
  // A common table expression that is being read, which its later branches may refer to.
  struct Recursion {
    Scope& scope;
    std::string name;
    std::vector<std::string> columns;
  };

  // select.cpp
  static bool starts_query(const Cursor& cursor);
  Relation whole_query(Cursor cursor, const Scope* outer, const Recursion* recursion = nullptr);
  void with_clause(Cursor& cursor, Scope& scope);
  Relation branch(Cursor& cursor, const Scope& outer);
  void combine(Relation& left, const Relation& right, bool is_by_name);
  void take_as_filter(const Relation& relation, Origins& filters);
  Relation values(Cursor& cursor, const Scope& scope);
  Relation select(Cursor& cursor, const Scope& outer);
  void named_windows(Cursor cursor, Scope& scope);
  void clauses(Cursor& cursor, Scope& scope, const Relation& result);
  Origins keys(Cursor& cursor, const Scope& scope, const Relation& result);
  Origins ordering(Cursor& cursor, Scope& scope, const Relation& result);

  // select_list.cpp
  void select_list(Cursor& cursor, const Scope& scope, Relation& result);
  void select_item(Cursor& cursor, const Scope& scope, Relation& result);
  void add_columns(const Range& range, bool hides_merged, Span where, Relation& result);
  void add_members(const Term& value, Relation& result);
  void star(Cursor& cursor, const Scope& scope, Relation& result);
  void modify_star(Cursor& cursor, const Scope& scope, Relation& all);
  static bool at_alias(const Cursor& cursor);
  static void rename_columns(Relation& relation, const std::vector<std::string>& names);

  // from.cpp
  void from_clause(Cursor& cursor, Scope& scope);
  void join(Cursor& cursor, Scope& scope, std::size_t first);
  void merge_columns(const std::vector<std::string>& names, Scope& scope, std::size_t first, std::size_t right,
                     bool takes_both);
  static Name table_name(Cursor& cursor);
  void from_item(Cursor& cursor, Scope& scope);
  void name_range(Cursor& cursor, Range& range);
  Range named_table(const Name& name, const Scope& scope);
  SharedRelation base_table(const Name& name);

  // table_functions.cpp
  Range table_function(Cursor& cursor, const std::string& function, const Scope& scope);
  Range lateral_view(Cursor& cursor, const Scope& scope);
  void array_join(Cursor& cursor, Scope& scope);
  static Range items_of(const Origins& origins, const std::string& alias);
  void pivot(Cursor inside, Range& range, const Scope& outer);
  void unpivot(Cursor inside, Range& range, const Scope& outer);

  // expressions.cpp
  Term expression(Cursor& cursor, const Scope& scope);
  Term operand(Cursor& cursor, const Scope& scope);
  Term primary(Cursor& cursor, const Scope& scope);
  Term enclosed(Cursor inside, const Scope& scope);
  Term braces(Cursor& cursor, const Scope& scope);
  std::optional<Term> keyword_expression(Cursor& cursor, const Scope& scope);
  static std::optional<Term> typed_literal(Cursor& cursor);
  Term case_expression(Cursor& cursor, const Scope& scope);
  bool postfix(Cursor& cursor, const Scope& scope, Term& term);
  static void apply_cast(Tokens type, Term& term);

  // calls.cpp
  Term call(Cursor& cursor, const std::string& function, const Scope& scope);
  Term conversion(Cursor inside, const std::string& function, const Scope& scope);
  std::vector<Term> arguments(Cursor inside, const Scope& scope, std::size_t date_part = SIZE_MAX);
  Term argument(Cursor& cursor, const Scope& scope);
  Origins origins_in(Cursor inside, const Scope& scope);
  Origins window(Cursor inside, const Scope& scope);
  void call_suffixes(Cursor& cursor, const Scope& scope, Term& term);

  // names.cpp
  static Name dotted_name(Cursor& cursor);
  static std::vector<std::string> name_list(Cursor inside);
  Term column(const Name& name, const Scope& scope);
  std::optional<Term> listed_column(const std::string& name, const Scope& scope);
  Term unlisted_column(const std::string& name, const Relation& relation);
  Term bare_column(const std::string& name, const Scope& scope);
  Term column_of(const Relation& relation, const std::string& name);
  Term read_of(const Term& column);
  void take_member(Term& term, const std::string& member);
  const Range* range_named(std::span<const std::string> name, const Scope& scope);
  Origins whole_row(const Relation& relation);
  std::uint32_t origin(Origin wanted);
  // Counts the work that does not follow from the length of the text, and gives up past a limit.
  void spend(std::size_t steps);

  const QueryContext& context_;
  Query query_;
  std::map<const KnownTable*, SharedRelation> base_tables_;
  std::map<std::tuple<std::size_t, std::string, std::vector<std::string>>, std::uint32_t> unlisted_;
  std::size_t steps_ = 0;
  int depth_ = 0;  // of what nests with no brackets
};

}  // namespace coremodels::sql::query
