#pragma once

#include <unordered_map>

#include "formats/sql/read/catalog.hpp"
#include "formats/sql/read/rules.hpp"

// From the catalog to the model.
namespace coremodels::sql {

struct Model {
  const Grammar& grammar() const { return catalog.grammar(); }
  // None for what was dropped, and for a partition.
  std::optional<TypeId> id_of(const Object* object) const {
    const auto found = ids.find(object);
    return found != ids.end() ? std::optional(found->second) : std::nullopt;
  }

  const Catalog& catalog;
  Schema schema{};
  std::unordered_map<const Object*, TypeId> ids{};
  // Most columns of a script are spelled in one of a few ways.
  std::unordered_map<std::string, std::optional<Shape>> built_ins{};
  std::unordered_map<std::string, Value> spellings{};
};

// A column on its way to being an element.
struct Draft {
  const ColumnDefinition* column = nullptr;
  Values values;
  Value checks = Value::array();  // how the script spelled the rules that the shape now has
  bool is_required = false;
  bool is_row_id = false;
  std::string choice{};
};
using Drafts = std::unordered_map<ColumnId, Draft>;

Shape shape_of_built_in(Model& model, Tokens type);
// It is nullable only if the type itself says so.
Shape shape_of_nesting_type(Model& model, const Type& owner, const ColumnDefinition& column);
// Whether a column or a member of that shape is required. A null is an absent value, so the shape forgets of it.
bool settle_null(Shape& shape, std::optional<bool> is_nullable, const Dialect& dialect);

Draft start_element(Model& model, const Type& owner, const ColumnDefinition& column);
Element finish_element(Model& model, const Object& table, const Type& owner, Draft draft);

// What the model can state of a check goes to the columns or is a choice; the rest is a native fact of `type`.
void add_check(const Model& model, const Object& table, const Constraint& check, Drafts& drafts, Type& type);
// For a key, an index, or any other rule of the table that is no check.
void add_key(const Model& model, const Object& table, const Constraint& key, const Drafts& drafts, Type& type);

}  // namespace coremodels::sql
