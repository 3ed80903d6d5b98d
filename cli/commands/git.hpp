#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/operations/file_tree.hpp"

namespace coremodels {

// The files of one commit of the repository around the working directory, or of its index, with those of the
// submodules that are checked out. What lies outside the repository is read from the disk.
class GitTree : public FileTree {
 public:
  // With no reference, the index.
  explicit GitTree(const std::optional<std::string>& reference);

  Entry entry_at(const std::filesystem::path& path) override;
  std::optional<std::string> read(const std::filesystem::path& path) override;
  // As `read`, or else from the disk if git ignores it, as it may a folder of dependencies.
  std::optional<std::string> read_import(const std::filesystem::path& path);
  // Has git give these files of the folder at one go, since starting it takes longer than reading one.
  void prefetch(const std::filesystem::path& folder, const std::vector<std::string>& files);
  bool tracks(const std::filesystem::path& path) const;
  // The submodules at, above or below the path whose files cannot be had, each with its commit.
  std::map<std::string, std::string> missing_submodules(const std::filesystem::path& path);
  std::optional<std::string> commit_of_submodule(const std::string& path) const;

 protected:
  std::vector<std::string> names_in(const std::filesystem::path& folder) override;
  std::filesystem::path real_path(const std::filesystem::path& path) override;

 private:
  struct Object {
    std::string mode;
    std::string id;
    const std::string* repository;
  };

  void add_listing(const std::string& repository, const std::string& listing, std::size_t id_at);
  void open_submodule(const std::string& path);
  std::string content_of(const Object& blob) const;

  std::filesystem::path top_;
  std::set<std::string> repositories_;
  std::map<std::string, Object> objects_;                 // by absolute path
  std::map<std::string, std::set<std::string>> folders_;  // likewise
  std::map<std::string, std::string> submodules_;         // those not opened, with their commits
  std::map<std::string, std::string> links_;
  std::map<std::string, std::string> prefetched_;  // by id
};

}  // namespace coremodels
