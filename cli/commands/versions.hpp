#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "cli/commands/command.hpp"
#include "cli/commands/git.hpp"
#include "cli/operations/configuration.hpp"
#include "core/compare/change.hpp"
#include "core/transform/format.hpp"

namespace coremodels {

// A commit that old versions are taken from.
struct BaseCommit {
  std::string reference;
  std::string label;  // for findings; empty unless there are several
  std::shared_ptr<GitTree> tree;
};
std::vector<BaseCommit> base_commits_of(const Arguments& arguments);

// Finds and opens the files that `diff` is to compare: files, folders, or paths here and in commits.
class VersionPairs {
 public:
  explicit VersionPairs(const Arguments& arguments);
  // With no pairs yet, and files read as the estate's are.
  explicit VersionPairs(const Configuration::Estate& estate);

  // The new versions are from `index`, or else from the disk. The old ones also look for imports in `old_includes`.
  void add_since(const BaseCommit& commit, const std::shared_ptr<GitTree>& index,
                 const std::vector<Versions<std::string>>& paths, const std::vector<std::string>& old_includes = {});

  const std::string& title() const { return title_; }
  const std::vector<FileVersions>& pairs() const { return pairs_; }

 private:
  // Where one version's files are.
  struct Place {
    FileTree& files() { return git ? *git : disk; }

    std::shared_ptr<GitTree> git;
    std::vector<std::string> further_includes;
    FileTree disk;
    std::shared_ptr<Imports> imports = std::make_shared<Imports>();
  };
  struct Side {
    Place& place;
    std::string root;  // empty for a file that was named itself
  };

  const Format* format() const;
  void add_versions(const std::vector<std::string>& paths);
  void add_against(const std::string& reference, const Versions<std::string>& paths, Place& before, Place& after);
  // False if none of them holds a schema.
  bool add_folders(const Side& before, const Side& after, const std::vector<std::string>& left_out = {});
  // Takes the files of those that either side has out of `files`.
  void add_migrations(const Side& before, const Side& after, Versions<std::vector<std::string>>& files);
  void add_file(const Side& before, const Side& after, const std::string& name);
  std::vector<std::string> report_missing_submodules(const std::string& path, Place& before, Place& after);
  // Null if it is not there.
  std::unique_ptr<Source> read(const Side& side, const std::string& path) const;
  Artifact* keep(const Side& side, std::unique_ptr<Source> source);

  std::string format_;
  std::string vendor_;
  std::vector<std::string> includes_;
  MigrationOptions migrations_;
  std::string title_;
  std::string baseline_;  // of the pairs being added, if there are several
  std::deque<Place> places_;
  std::vector<std::unique_ptr<Source>> sources_;
  std::deque<DecodeContext> contexts_;
  std::deque<Artifact> artifacts_;
  std::vector<FileVersions> pairs_;
};

}  // namespace coremodels
