#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "cli/commands/command.hpp"
#include "cli/commands/git.hpp"
#include "cli/operations/gate.hpp"
#include "core/transform/format.hpp"

namespace coremodels {

// Finds and opens the files that `diff` is to compare: two files, two folders, or paths here and in a commit.
class VersionPairs {
 public:
  explicit VersionPairs(const Arguments& arguments);

  const std::string& title() const { return title_; }
  const std::vector<Versions>& pairs() const { return pairs_; }

 private:
  struct Side {
    std::string root;
    const Commit* commit = nullptr;
  };

  const Format* format() const;
  void add_folders(const Side& before, const Side& after);
  void add_against(const std::string& path);
  std::vector<std::string> files_in(const Side& side) const;
  // Null if it is not there.
  const Artifact* open(const Side& side, const std::string& path, bool may_be_absent);

  std::string format_;
  std::string vendor_;
  std::vector<std::string> includes_;
  std::optional<Commit> commit_;
  std::string reference_;
  std::string title_;
  std::shared_ptr<Imports> imports_ = std::make_shared<Imports>();
  std::shared_ptr<Imports> committed_imports_ = std::make_shared<Imports>();
  std::vector<std::unique_ptr<Source>> sources_;
  std::deque<DecodeContext> contexts_;
  std::deque<Artifact> artifacts_;
  std::vector<Versions> pairs_;
};

}  // namespace coremodels
