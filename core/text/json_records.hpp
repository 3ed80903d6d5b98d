#pragma once

#include <functional>

#include "core/text/value.hpp"

// JSON as commands print it: several documents in a row, with log lines around them. A record is an object that is a
// document, or is inside nothing but arrays. Only one record is in memory at a time.
namespace coremodels {

using VisitRecord = std::function<void(Value)>;

// Whether an object, or an array of records, starts here. A log line's `[2025-01-02]` is neither.
bool starts_json_records(std::string_view text);
// Reads each document of the file. Returns whether there was one that is no log entry.
bool read_json_records(const Source& source, const VisitRecord& visit);

}  // namespace coremodels
