#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace coremodels {

// Whether the path is the folder or lies below it, as they are spelled.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

// Files by their paths from the working directory: those on the disk, or those of a commit. Links are followed.
class FileTree {
 public:
  enum class Entry : std::uint8_t { None, File, Folder };

  FileTree() = default;
  virtual ~FileTree() = default;
  FileTree(const FileTree&) = delete;
  FileTree& operator=(const FileTree&) = delete;

  virtual Entry entry_at(const std::filesystem::path& path);
  // None only for a file that is not there. Any other failure is an InputError.
  virtual std::optional<std::string> read(const std::filesystem::path& path);
  // Sorted, from the folder, and without hidden ones.
  std::vector<std::string> files_in(const std::filesystem::path& folder);

 protected:
  virtual std::vector<std::string> names_in(const std::filesystem::path& folder);
  virtual std::filesystem::path real_path(const std::filesystem::path& path);

 private:
  void add_files(const std::filesystem::path& root, const std::filesystem::path& inside,
                 std::vector<std::filesystem::path>& open, std::vector<std::string>& files);
};

}  // namespace coremodels
