#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <vector>

#include "core/compare/change.hpp"
#include "core/model/estate.hpp"

// What API descriptions and CRDs need among the files of a folder.
namespace coremodels::schema_files {

bool is_description(const Schema& schema);

// The files that descriptions are split into. Such a file is judged through its description, and not by itself.
class Parts {
 public:
  void add_those_of(const Schema& schema);
  bool has(const Source& file) const;

 private:
  std::set<std::filesystem::path> paths_;
};

// For files that are to be one estate: where they are of several formats, has each description keep its own.
void mark_formats(std::vector<Schema>& schemas);
// Takes the descriptions out of two versions of an estate of several formats, a pair for each format.
std::vector<Versions<Estate>> take_descriptions(Estate& before, Estate& after);

// A baseline may hold OpenAPI 2 as a JSON Schema with unknown keys. Reads it again as what it is, from `text`, which
// must outlive it.
void reread_as_openapi(Estate& baseline, std::unique_ptr<Source>& text);

}  // namespace coremodels::schema_files
