#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/transform/format.hpp"

// Which files of a folder are schemas, of the format `only` if that is not null. Hidden ones never are.
namespace coremodels {

std::vector<std::string> files_with_source_extension(const std::string& folder, const Format* only,
                                                     const std::string& except = "");
// Not a README.md, a package.json or a pom.xml. A file that cannot be parsed may be a broken schema, so it counts.
bool is_schema(const Source& source, const Format* only);
// Sorted. It refuses a folder with none.
std::vector<std::string> schema_files_in(const std::string& folder, const Format* only, const std::string& except = "",
                                         std::vector<std::string>* passed_over = nullptr);

// Where a file's imports are looked for: in those of -I, in the folder that it was found in if any, and beside it.
std::vector<std::filesystem::path> import_folders(const std::vector<std::string>& includes, const std::string& found_in,
                                                  const std::string& file);
void require_folders(const std::vector<std::string>& include_folders);

}  // namespace coremodels
