#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "core/model/estate.hpp"
#include "formats/sql/compare/collations.hpp"
#include "formats/sql/read/expression.hpp"

// Brings two SQL schemas to the form in which they are compared. It works on facts as a baseline stores them, so that
// one which was stored long ago comes to the same form as a fresh reading.
namespace coremodels::sql {

// The nouns of the parts whose changes weigh more than a definition's.
namespace nouns {
constexpr std::string_view kName = "name";
constexpr std::string_view kSchema = "schema";
constexpr std::string_view kCharacterSet = "character set";
constexpr std::string_view kCollation = "collation";
constexpr std::string_view kKeyCollation = "collation under a unique key";
constexpr std::string_view kAction = "referential action";
}  // namespace nouns

struct Version {
  Schema& schema;
  Grammar grammar;
  const Dialect* other_dialect;
  bool is_new = false;
  bool shares_dialect = true;                     // with the other
  bool keeps_left_out = true;                     // both have the SQL of what needs a routine
  std::map<std::string, Collation> collations{};  // of each database
};

// One table, or type, beside its other version.
struct ComparedTable {
  ComparedTable(const Version& whole, Type& own, const Type& its_other);

  Version const& version;
  Type& type;
  const Type& other;
  std::unordered_map<std::string_view, Element*> columns;
  std::unordered_map<std::string_view, const Element*> other_columns;
  Collation collation{};
};

// names.cpp: gives what is still there the names that it has in `after`, and notes each rename and move.
std::vector<std::pair<Type*, Type*>> pair_names(const Version& before, const Version& after);
// implied_rules.cpp: between two dialects, a rule is no change where the other's type holds its values to that anyway.
void drop_implied_facts(ComparedTable& table);
bool is_implied_by_types(const Expression& test, const std::string& column, const ComparedTable& table);
// tables.cpp
void normalise_table(ComparedTable& table);
// columns.cpp
void normalise_columns(ComparedTable& before, ComparedTable& after);

// A part that is its own text.
Fact make_part(std::string_view noun, const std::string& form, Span where, const std::string& subject = "");

}  // namespace coremodels::sql
