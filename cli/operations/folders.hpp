#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/transform/format.hpp"

// Which files of a folder are schemas, of the format `only` if that is not null. Hidden ones never are.
namespace coremodels {

// The gate looks at more: at any file that is not known by its name to be code, prose or data.
bool is_worth_a_look(const std::string& path, const Format* only);
// Null for a binary file that has no schema's extension, such as a descriptor set.
std::unique_ptr<Source> unless_binary(const std::string& path, const std::function<std::unique_ptr<Source>()>& read);
enum class FileRole : std::uint8_t {
  Unrelated,  // a README.md, a package.json, a pom.xml
  Guess,      // it may be a schema, perhaps in a format that is not read
  Schema,     // also a file with the name of one that cannot be parsed
};
FileRole role_in_folder(const Source& source, const Format* only);
// Sorted. It refuses a folder with none.
std::vector<std::string> schema_files_in(const std::string& folder, const Format* only, const std::string& except = "",
                                         std::vector<std::string>* passed_over = nullptr,
                                         const std::string& encoding = "");

// Where a file's imports are looked for: in those of -I, in the folder that it was found in if any, and beside it.
std::vector<std::filesystem::path> import_folders(const std::vector<std::string>& includes, const std::string& found_in,
                                                  const std::string& file);
void require_folders(const std::vector<std::string>& include_folders);

}  // namespace coremodels
