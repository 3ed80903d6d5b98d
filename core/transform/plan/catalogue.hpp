#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels {

// A type, or one of its elements, under the id by which plans know it.
struct Entry {
  bool is_element() const { return element != nullptr; }
  bool is_taxonomy() const { return !is_element() && type->is(Type::Kind::Taxonomy); }
  const std::string& name() const { return is_element() ? element->name : type->name; }
  const Facts& facts() const { return is_element() ? element->facts : type->facts; }
  const Node& node() const { return is_element() ? static_cast<const Node&>(*element) : *type; }
  std::string path() const { return is_element() ? type->path + "." + element->name : type->path; }

  std::string id;
  TypeId type_id = 0;
  const Type* type = nullptr;
  const Element* element = nullptr;
};

// The ids of a schema, which must outlive it unchanged. An element's id is its type's name, then its own in Pascal
// case.
class Catalogue {
 public:
  explicit Catalogue(const Schema& schema);
  Catalogue(const Catalogue&) = delete;
  Catalogue& operator=(const Catalogue&) = delete;

  const Schema& schema() const { return schema_; }
  // Each type, followed by its elements.
  const std::vector<Entry>& entries() const { return entries_; }
  const Entry& type(TypeId id) const { return entries_[starts_[id]]; }
  std::span<const Entry> elements(TypeId id) const { return {&type(id) + 1, schema_.types[id].elements.size()}; }
  std::size_t place_of(const Entry& entry) const { return static_cast<std::size_t>(&entry - entries_.data()); }
  // What the ids of the type's elements begin with.
  const std::string& stem(TypeId id) const { return stems_[id]; }

  // By id, or as `Type.field`; null where there is none, or several.
  const Entry* find(const std::string& id) const;
  // Why `find` gave null, as the end of a sentence and perhaps another.
  std::string explain_missing(const std::string& id) const;

  // "required string; maximum length 5": all that bears on the entry's valid data. Saved plans hold this text.
  std::string describe(const Entry& entry) const;

 private:
  const Schema& schema_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> starts_;
  std::vector<std::string> stems_;
  std::unordered_map<std::string_view, const Entry*> by_id_;
  mutable std::unordered_map<std::string, const Entry*> by_path_;  // made on first use: only guides need it
};

// By simple or qualified name.
TypeId find_type(const Schema& schema, const std::string& name);

}  // namespace coremodels
