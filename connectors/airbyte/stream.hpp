#pragma once

#include <unordered_map>

#include "connectors/airbyte/envelope.hpp"
#include "core/model/estate.hpp"

namespace coremodels::airbyte {

// A field's mixin, by its JSON Schema. Most fields of a catalog share one of a few.
class NativeTypes {
 public:
  const Value& of(const Value& property);

 private:
  std::unordered_map<std::string, Value> by_spelling_;
};

// Adds the stream to the estate as a dataset, with its fields, key, cursor and Airbyte's own metadata.
void add_stream(const Entry& entry, Estate& estate, NativeTypes& native_types);

}  // namespace coremodels::airbyte
