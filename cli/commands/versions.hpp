#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "cli/commands/command.hpp"
#include "cli/commands/git.hpp"
#include "cli/operations/gate.hpp"
#include "cli/operations/migrations.hpp"
#include "core/compare/change.hpp"
#include "core/transform/format.hpp"

namespace coremodels {

// Finds and opens the files that `diff` is to compare: files, folders, or paths here and in commits.
class VersionPairs {
 public:
  explicit VersionPairs(const Arguments& arguments);

  const std::string& title() const { return title_; }
  const std::vector<FileVersions>& pairs() const { return pairs_; }

 private:
  // Where one version's files are.
  struct Place {
    FileTree& files() { return git ? *git : disk; }

    std::unique_ptr<GitTree> git;
    FileTree disk;
    std::shared_ptr<Imports> imports = std::make_shared<Imports>();
  };
  struct Side {
    Place& place;
    std::string root;  // empty for a file that was named itself
  };

  const Format* format() const;
  void add_versions(const std::vector<std::string>& paths);
  void add_against(const std::string& reference, const std::string& path, Place& before, Place& after);
  // False if none of them holds a schema.
  bool add_folders(const Side& before, const Side& after, const std::vector<std::string>& left_out = {});
  // Takes the files of those that either side has out of `files`.
  void add_migrations(const Side& before, const Side& after, Versions<std::vector<std::string>>& files);
  void add_file(const Side& before, const Side& after, const std::string& name);
  std::vector<std::string> report_missing_submodules(const std::string& path, Place& before, Place& after);
  // Null if it is not there.
  Artifact* open(const Side& side, const std::string& path);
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
