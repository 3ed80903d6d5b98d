#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/naming.hpp"
#include "core/transform/tally.hpp"

// What the passes that make tables share.
namespace coremodels::lowering {

// Adds tables, keys and the columns that refer to them.
class Linker {
 public:
  explicit Linker(Schema& schema) : schema_(schema) {}

  std::string fresh_name(TypeId table, std::string_view wanted) { return names_in(table).claim(wanted); }
  // Before the table's columns are taken out of it.
  void survey_names(TypeId table) { names_in(table); }
  // The table is to get columns of `other`, so it leaves their names free.
  void share_names(TypeId table, TypeId other) { names_.insert_or_assign(table, names_in(other)); }

  // The columns of the table's primary key, which is made if the source states none.
  const std::vector<Element>& key_of(TypeId id);
  // Columns for `from` that refer to the key of `to`; the foreign key is added to `from`, in the name of `origin`.
  std::vector<Element> refer(TypeId from, TypeId to, std::string_view prefix, bool required, const Node& origin);
  TypeId add_table(const Type& owner, std::string_view part, const Node& origin);

 private:
  NameScope& names_in(TypeId table);

  Schema& schema_;
  std::unordered_map<TypeId, NameScope> names_;
  std::unordered_map<TypeId, std::vector<Element>> keys_;
};

// A foreign key of one element.
bool is_single_reference(const Fact& fact);
Value names_of(const std::vector<Element>& columns);
// A check sees one row, so it cannot cover an alternative that is in another table.
void leave_choice(Type& table, Element& element, Tally& tally);

}  // namespace coremodels::lowering
