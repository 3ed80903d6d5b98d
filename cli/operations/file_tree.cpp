#include "cli/operations/file_tree.hpp"

#include <algorithm>

#include "core/text/files.hpp"

namespace coremodels {

namespace fs = std::filesystem;

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

FileTree::Entry FileTree::entry_at(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  return fs::is_directory(status) ? Entry::Folder : fs::is_regular_file(status) ? Entry::File : Entry::None;
}

std::optional<std::string> FileTree::read(const fs::path& path) {
  return FileTree::entry_at(path) == Entry::File ? read_bytes_if_present(path) : std::nullopt;
}

std::vector<std::string> FileTree::names_in(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
  return names;
}

fs::path FileTree::real_path(const fs::path& path) { return real_path_of(path); }

std::vector<std::string> FileTree::files_in(const fs::path& folder) {
  std::vector<std::string> files;
  std::vector<fs::path> open;
  if (entry_at(folder) == Entry::Folder) add_files(folder, "", open, files);
  std::sort(files.begin(), files.end());
  return files;
}

void FileTree::add_files(const fs::path& root, const fs::path& inside, std::vector<fs::path>& open,
                         std::vector<std::string>& files) {
  const fs::path real = real_path(root / inside);
  // A link to a folder that is walked anyway adds nothing, and one to a folder around it would never end.
  const bool is_linked = !open.empty() && real != open.back() / inside.filename();
  if (is_linked && std::any_of(open.begin(), open.end(),
                               [&](const fs::path& outer) { return is_within(real, outer) || is_within(outer, real); }))
    return;
  open.push_back(real);
  for (const std::string& name : names_in(root / inside)) {
    const Entry entry = name.starts_with('.') ? Entry::None : entry_at(root / inside / name);
    if (entry == Entry::File) files.push_back(inside / name);
    if (entry == Entry::Folder) add_files(root, inside / name, open, files);
  }
  open.pop_back();
}

}  // namespace coremodels
