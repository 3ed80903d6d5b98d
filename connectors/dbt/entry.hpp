#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/transform/tally.hpp"

namespace coremodels::dbt {

// Writes what a schema.yml says of one dataset, all but its name.
class EntryWriter {
 public:
  // `origin` is the connector that read the schema.
  EntryWriter(const Schema& schema, std::string_view origin, Tally& tally);

  void fill(TypeId id, Value& entry);

 private:
  struct Column {
    std::string name;
    std::string in_sql;  // in quotes if it needs them
    std::size_t position;
    bool is_list;
  };
  using Columns = std::unordered_map<std::string_view, Column>;  // by the element's name

  const Columns& columns_of(TypeId id);
  // Empty unless each name is a column of single values.
  std::vector<const Column*> columns_named(TypeId id, const Value& names);
  void annotate(const Facts& facts, std::string_view name, Value& entry);
  Value write_column(const Element& element, const Column& column, bool has_contract);
  std::string take_type(const Element& element);
  void add_accepted_values(const Shape& shape, Value& column);
  void add_key(TypeId id, const Fact& key, bool has_contract, Value& entry);
  void add_foreign_key(TypeId id, const Fact& key, bool has_contract, Value& entry);

  const Schema& schema_;
  std::string_view origin_;
  Tally& tally_;
  std::unordered_map<TypeId, Columns> columns_;
};

}  // namespace coremodels::dbt
