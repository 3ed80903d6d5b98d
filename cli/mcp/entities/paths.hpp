#pragma once

#include <string>
#include <vector>

#include "core/model/walk.hpp"
#include "core/text/value.hpp"

// Dot paths into records. They go through objects and arrays.
namespace coremodels::mcp {

using Path = std::vector<std::string>;

// The schema of what the path leads to. A field that the records never have is an InputError, with those that they do.
const Value& require_known(const Value& schema, const Path& path);
// Each array on the way gives one value for each of its items.
std::vector<const Value*> values_at(const Value& record, const Path& path);

void keep_only(Value& record, const std::vector<Path>& paths);
void remove_all(Value& record, const std::vector<Path>& paths);
// Null, "", [] and {} say nothing. 0 and false do.
void remove_empty_members(Value& value);

}  // namespace coremodels::mcp
