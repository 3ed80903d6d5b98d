#pragma once

#include <string>
#include <vector>

#include "core/model/walk.hpp"
#include "core/text/value.hpp"
#include "formats/jsonschema/outline.hpp"

// Dot paths into records. They go through objects and arrays.
namespace coremodels::mcp {

using Path = std::vector<std::string>;

// The fields that records have: by their schema, or, where a service sends more, by the records at hand. It points into
// both.
class Fields {
 public:
  explicit Fields(const Value& schema, std::vector<const Value*> samples = {})
      : outline_(schema), samples_(std::move(samples)) {}

  // Those of what the path leads to. A field that is not known is an InputError, with those that are.
  Fields require_known(const Path& path) const;

 private:
  jsonschema::Outline outline_;
  std::vector<const Value*> samples_;
};

// Each array on the way gives one value for each of its items.
std::vector<const Value*> values_at(const Value& record, const Path& path);

void keep_only(Value& record, const std::vector<Path>& paths);
void remove_all(Value& record, const std::vector<Path>& paths);
// Null, "", [] and {} say nothing. 0 and false do.
void remove_empty_members(Value& value);

}  // namespace coremodels::mcp
