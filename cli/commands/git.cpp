#include "cli/commands/git.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <array>
#include <cstdio>
#include <filesystem>

#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

// What git printed, if it succeeded. The shell takes all within single quotes as it is.
std::optional<std::string> git(const std::vector<std::string>& arguments) {
  std::string command = "git --literal-pathspecs";
  for (const std::string& argument : arguments) command += " '" + replace_all(argument, "'", R"('\'')") + "'";
  std::FILE* pipe = popen((command + " 2>/dev/null </dev/null").c_str(), "r");  // NOLINT(bugprone-command-processor)
  if (pipe == nullptr) throw InputError("Cannot run git.");
  std::string output;
  std::array<char, 1U << 16U> block{};
  for (std::size_t count = 1; count > 0 && output.size() <= kMaxInputBytes; output.append(block.data(), count))
    count = std::fread(block.data(), 1, block.size(), pipe);
  const int status = pclose(pipe);
  constexpr int kNotFound = 127;
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotFound)
    throw InputError("--against needs git, which is not installed.");
  return status == 0 ? std::optional(std::move(output)) : std::nullopt;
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
