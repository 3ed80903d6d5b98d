#include "cli/commands/git.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "cli/commands/program.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

// What git printed, if it succeeded.
std::optional<std::string> git(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"git", "--literal-pathspecs"});
  Finished finished = run_program(arguments, false);
  if (!finished.is_installed) throw InputError("--against needs git, which is not installed.");
  return finished.has_succeeded ? std::optional(std::move(finished.output)) : std::nullopt;
}

std::string from_here(const std::string& path) {
  return "./" + std::filesystem::absolute(path)
                    .lexically_normal()
                    .lexically_relative(std::filesystem::current_path())
                    .string();
}

}  // namespace

Commit::Commit(const std::string& reference) {
  if (!git({"rev-parse", "--git-dir"}))
    throw InputError("--against needs a git repository that this user may read, and the working directory is in none.");
  const std::optional<std::string> id = git({"rev-parse", "--verify", "--end-of-options", reference + "^{commit}"});
  if (!id) throw InputError(fmt::format("git has no commit '{}'. In a shallow clone, fetch it first.", reference));
  id_ = trim(*id);
}

std::vector<std::string> Commit::files_under(const std::string& path) const {
  const std::optional<std::string> listing = git({"ls-tree", "-r", "-z", "--name-only", id_, "--", from_here(path)});
  if (!listing) throw InputError::in_file(path, "The path is outside the git repository.");
  std::vector<std::string> files = split(*listing, '\0');
  std::erase(files, "");
  return files;
}

std::optional<std::string> Commit::read(const std::string& path) const {
  return git({"cat-file", "blob", id_ + ":" + from_here(path)});
}

}  // namespace coremodels
