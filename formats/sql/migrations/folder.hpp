#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/text/source.hpp"

// A folder of migrations is one schema. What stands for it as a source is its manifest: the list of its steps, which
// the reader opens as it does imports, so that they come from the same commit and under the same confinement.
namespace coremodels::sql::migrations {

struct Options {
  std::optional<bool> is_migrations{};      // for a folder whose layout leaves it open
  std::vector<std::string> placeholders{};  // NAME=VALUE
  std::string encoding{};                   // of files with no byte-order mark; empty for UTF-8
};

struct Step {
  std::string file;     // from the folder
  std::string version;  // sorts as its tool does; empty for a step that is run again when it changes
  // Set for a changeset of a changelog that is not SQL.
  struct Part {
    std::string name{};
    std::string digest{};
    std::size_t offset = 0;
  } part{};
};

struct Folder {
  std::string path;  // from the root that it was found under; empty for the root itself
  std::vector<Step> steps{};
  std::set<std::string> files{};  // from the root: the steps, their undoing, and the tool's own files
  std::string dialect{};          // if the tool's files name it
  bool has_history = true;        // otherwise they are only scripts to run in turn
  bool is_listed = false;         // a changelog gives the order, and a new step runs wherever it stands
};

bool is_sql(std::string_view file);
// By its name alone.
bool may_be_changelog(std::string_view file);

using ReadFile = std::function<std::string(const std::string& file)>;

// `files` are all those under `root`, sorted. It refuses a folder that may be one of migrations, and may not.
std::vector<Folder> find_folders(const std::string& root, const std::vector<std::string>& files, const ReadFile& read,
                                 const Options& options);
// The scripts at a place where another version has migrations.
Folder scripts_in(const std::string& path, const std::vector<std::string>& files);

std::unique_ptr<Source> manifest_of(const std::string& root, const Folder& folder, const Options& options);
bool is_manifest(const Source& source);

struct Manifest {
  explicit Manifest(const Source& source);

  Folder folder;
  std::vector<std::pair<std::string, std::string>> placeholders;
};

}  // namespace coremodels::sql::migrations
