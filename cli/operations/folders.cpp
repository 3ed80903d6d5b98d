#include "cli/operations/folders.hpp"

#include <algorithm>

#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/unicode.hpp"
#include "formats/registry.hpp"

namespace coremodels {

namespace fs = std::filesystem;

std::vector<std::string> files_with_source_extension(const std::string& folder, const Format* only,
                                                     const std::string& except) {
  std::vector<std::string> files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.') || fs::equivalent(entry->path(), except, ignored)) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(ignored) && has_source_extension(entry->path().string(), only)) {
      if (!is_utf8(files.emplace_back(entry->path().string())))
        throw InputError::in_file(printable(files.back()), "The file's name is not UTF-8. Rename it.");
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

bool is_schema(const Source& source, const Format* only) {
  try {
    return !may_be_unrelated(source.name(), only) || is_recognised(source, only);
  } catch (const InputError&) {
    return true;
  }
}

std::vector<std::string> schema_files_in(const std::string& folder, const Format* only, const std::string& except,
                                         std::vector<std::string>* passed_over) {
  std::vector<std::string> files = files_with_source_extension(folder, only, except);
  std::erase_if(files, [&](const std::string& file) {
    try {
      if (!may_be_unrelated(file, only) || is_schema(*peek_source(file), only)) return false;
    } catch (const InputError&) {
      return false;  // it is reported where it is read
    }
    if (passed_over != nullptr) passed_over->push_back(file);
    return true;
  });
  if (files.empty()) throw InputError::in_file(folder, "The folder holds no schema file.");
  return files;
}

std::vector<fs::path> import_folders(const std::vector<std::string>& includes, const std::string& found_in,
                                     const std::string& file) {
  std::vector<fs::path> folders(includes.begin(), includes.end());
  if (!found_in.empty()) folders.emplace_back(found_in);
  folders.push_back(fs::path(file).parent_path());
  return folders;
}

void require_folders(const std::vector<std::string>& include_folders) {
  for (const std::string& folder : include_folders) {
    if (!std::filesystem::is_directory(folder)) throw InputError::in_file(folder, "-I names no folder.");
  }
}

}  // namespace coremodels
