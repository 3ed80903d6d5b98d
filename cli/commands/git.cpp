#include "cli/commands/git.hpp"

#include <fmt/core.h>

#include <deque>
#include <span>

#include "cli/commands/program.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLinkMode = "120000";
constexpr std::string_view kSubmoduleMode = "160000";

// What git printed, if it succeeded. In a hook, variables say which repository is meant; they must not reach another.
std::optional<std::string> git(std::vector<std::string> arguments, const std::string& submodule = "") {
  arguments.insert(arguments.begin(), "git");
  if (!submodule.empty()) {
    arguments.insert(arguments.begin() + 1, {"-C", submodule});
    arguments.insert(arguments.begin(), {"env", "-u", "GIT_DIR", "-u", "GIT_INDEX_FILE", "-u", "GIT_WORK_TREE"});
  }
  Finished finished = run_program(arguments, false);
  if (!finished.is_installed) throw InputError("--against needs git, which is not installed.");
  return finished.has_succeeded ? std::optional(std::move(finished.output)) : std::nullopt;
}

fs::path whole(const fs::path& path) {
  const fs::path normal = fs::absolute(path.empty() ? "." : path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

}  // namespace

GitTree::GitTree(const std::optional<std::string>& reference) {
  const std::optional<std::string> top = git({"rev-parse", "--show-toplevel"});
  if (!top)
    throw InputError("--against needs a git repository that this user may read, and the working directory is in none.");
  top_ = real_path_of(top->substr(0, top->size() - 1));
  std::optional<std::string> listing;
  if (reference) {
    const std::optional<std::string> id = git({"rev-parse", "--verify", "--end-of-options", *reference + "^{commit}"});
    if (!id) throw InputError(fmt::format("git has no commit '{}'. In a shallow clone, fetch it first.", *reference));
    listing = git({"ls-tree", "-r", "-z", "--full-tree", std::string(trim(*id))});
  } else {
    listing = git({"-C", top_, "ls-files", "-s", "-z"});
  }
  if (!listing) throw InputError(fmt::format("git could not list the files of {}.", reference.value_or("the index")));
  add_listing(top_, *listing, reference ? 2 : 1);
}

void GitTree::add_listing(const std::string& repository, const std::string& listing, std::size_t id_at) {
  const std::string* kept = &*repositories_.insert(repository).first;
  folders_[repository];
  for (const std::string& line : split(listing, '\0')) {
    const std::size_t tab = line.find('\t');
    if (tab == std::string::npos) continue;
    const std::vector<std::string> words = split(line.substr(0, tab), ' ');
    fs::path path = fs::path(repository) / line.substr(tab + 1);
    if (id_at == 1 && words.back() != "0")
      throw InputError::in_file(path, "The file has a merge conflict in the index.");
    objects_[path] = {words.front(), words.at(id_at), kept};
    if (words.front() == kSubmoduleMode) submodules_[path] = words.at(id_at);
    while (path != repository && folders_[path.parent_path()].insert(path.filename()).second) path = path.parent_path();
  }
}

void GitTree::open_submodule(const std::string& path) {
  const auto submodule = submodules_.find(path);
  if (submodule == submodules_.end() || !fs::exists(fs::path(path) / ".git") || repositories_.contains(path)) return;
  repositories_.insert(path);  // it is tried once
  if (const std::optional<std::string> listing = git({"ls-tree", "-r", "-z", "--full-tree", submodule->second}, path)) {
    submodules_.erase(submodule);
    add_listing(path, *listing, 2);
  }
}

void GitTree::prefetch(const fs::path& folder, const std::vector<std::string>& files) {
  constexpr std::size_t kMostInOneCall = 1000;
  std::vector<std::string> ids;
  for (const std::string& file : files) {
    const auto object = objects_.find(real_path(folder / file));
    if (object != objects_.end() && *object->second.repository == top_ && !prefetched_.contains(object->second.id))
      ids.push_back(object->second.id);
  }
  for (std::span<const std::string> rest = ids; !rest.empty();) {
    const std::span<const std::string> some = rest.first(std::min(rest.size(), kMostInOneCall));
    rest = rest.subspan(some.size());
    std::vector<std::string> words{"sh", "-c", R"(printf '%s\n' "$@" | git cat-file --batch)", "sh"};
    words.insert(words.end(), some.begin(), some.end());
    const Finished finished = run_program(words, false);
    // Each is `ID blob SIZE`, then its bytes. Whatever is not had here is asked for again, and fails then.
    for (std::string_view reply = finished.output; finished.has_succeeded && !reply.empty();) {
      const std::size_t end = reply.find('\n');
      const std::vector<std::string> head = split(reply.substr(0, end), ' ');
      if (head.size() != 3) break;
      const std::size_t size = std::stoull(head.back());
      prefetched_[head.front()] = reply.substr(end + 1, size);
      reply.remove_prefix(std::min(end + size + 2, reply.size()));
    }
  }
}

std::string GitTree::content_of(const Object& blob) const {
  if (const auto known = prefetched_.find(blob.id); known != prefetched_.end()) return known->second;
  std::optional<std::string> bytes =
      git({"cat-file", "blob", blob.id}, *blob.repository == top_ ? "" : *blob.repository);
  if (!bytes)
    throw InputError(fmt::format("git could not give the object {}. In a partial clone, fetch it first.", blob.id));
  return std::move(*bytes);
}

// Follows the links as they are in this tree. One that it does not have is followed on the disk.
fs::path GitTree::real_path(const fs::path& path) {
  constexpr int kMostLinks = 40;
  const fs::path given = whole(path);
  std::deque<fs::path> rest(given.begin(), given.end());
  fs::path place;
  for (int links = 0; !rest.empty() && links < kMostLinks;) {
    place = whole(place / rest.front());
    rest.pop_front();
    open_submodule(place);
    const auto object = objects_.find(place);
    const bool is_known = object != objects_.end() || folders_.contains(place);
    std::error_code ignored;
    if (is_known ? object == objects_.end() || object->second.mode != kLinkMode : !fs::is_symlink(place, ignored))
      continue;
    if (!links_.contains(place))
      links_[place] = is_known ? content_of(object->second) : fs::read_symlink(place).string();
    const fs::path target = links_[place];
    rest.insert(rest.begin(), target.begin(), target.end());
    place = place.parent_path();
    ++links;
  }
  return place;
}

FileTree::Entry GitTree::entry_at(const fs::path& path) {
  const fs::path real = real_path(path);
  if (!is_within(real, top_)) return FileTree::entry_at(real);
  if (folders_.contains(real) || submodules_.contains(real)) return Entry::Folder;
  const auto object = objects_.find(real);
  return object != objects_.end() && object->second.mode != kLinkMode ? Entry::File : Entry::None;
}

std::vector<std::string> GitTree::names_in(const fs::path& folder) {
  const fs::path real = real_path(folder);
  if (!is_within(real, top_)) return FileTree::names_in(real);
  const auto names = folders_.find(real);
  return names != folders_.end() ? std::vector<std::string>(names->second.begin(), names->second.end())
                                 : std::vector<std::string>();
}

std::optional<std::string> GitTree::read(const fs::path& path) {
  const fs::path real = real_path(path);
  if (!is_within(real, top_)) return FileTree::read(real);
  return entry_at(path) == Entry::File ? std::optional(content_of(objects_.at(real))) : std::nullopt;
}

std::optional<std::string> GitTree::read_import(const fs::path& path) {
  if (std::optional<std::string> bytes = read(path)) return bytes;
  const bool is_ignored =
      FileTree::entry_at(path) == Entry::File && git({"check-ignore", "-q", "--", real_path_of(path)});
  return is_ignored ? FileTree::read(path) : std::nullopt;
}

bool GitTree::tracks(const fs::path& path) const { return is_within(real_path_of(path), top_); }

std::map<std::string, std::string> GitTree::missing_submodules(const fs::path& path) {
  const fs::path real = real_path(path);
  std::map<std::string, std::string> missing = submodules_;
  std::erase_if(missing, [&](const auto& submodule) {
    const bool is_hidden = fs::path(submodule.first).lexically_relative(real).string().find("/.") != std::string::npos;
    if (!is_within(real, submodule.first) && (!is_within(submodule.first, real) || is_hidden)) return true;
    open_submodule(submodule.first);
    return !submodules_.contains(submodule.first);
  });
  return missing;
}

std::optional<std::string> GitTree::commit_of_submodule(const std::string& path) const {
  const auto object = objects_.find(path);
  return object != objects_.end() && object->second.mode == kSubmoduleMode ? std::optional(object->second.id)
                                                                           : std::nullopt;
}

}  // namespace coremodels
