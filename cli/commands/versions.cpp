#include "cli/commands/versions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "cli/operations/folders.hpp"
#include "core/text/files.hpp"
#include "core/text/output.hpp"
#include "core/text/strings.hpp"
#include "formats/registry.hpp"

namespace coremodels {

namespace fs = std::filesystem;

VersionPairs::VersionPairs(const Arguments& arguments)
    : format_(arguments.text("--from")),
      vendor_(arguments.text("--source-vendor")),
      includes_(arguments.list("--include")),
      reference_(arguments.text("--against")) {
  require_folders(includes_);
  const std::vector<std::string> paths = arguments.list("PATH");
  if (arguments.has("--against")) {
    commit_.emplace(reference_);
    title_ = fmt::format("{} since {}", join(paths, ", "), reference_);
    for (const std::string& path : paths) add_against(path);
  } else if (paths.size() != 2) {
    throw InputError("diff takes OLD and NEW, or --against GIT_REF and paths. See `coremodels diff --help`.");
  } else if (title_ = fmt::format("{} → {}", paths[0], paths[1]);
             fs::is_directory(paths[0]) && fs::is_directory(paths[1])) {
    add_folders({paths[0]}, {paths[1]});
  } else {
    pairs_.push_back({paths[1], open({}, paths[0], false), open({}, paths[1], false)});
  }
  std::set<std::string> seen;
  std::erase_if(pairs_, [&](const Versions& pair) { return !seen.insert(pair.name).second; });
}

void VersionPairs::add_against(const std::string& path) {
  const Commit* commit = &commit_.value();
  const Artifact* before = fs::is_directory(path) ? nullptr : open({"", commit}, path, true);
  if (before != nullptr || fs::is_regular_file(path))
    return pairs_.push_back({fs::path(path).lexically_normal().string(), before, open({}, path, true)});
  if (!fs::exists(path) && commit->files_under(path).empty())
    throw InputError::in_file(path, fmt::format("The path is neither here nor in {}.", reference_));
  add_folders({path, commit}, {path});
}

const Format* VersionPairs::format() const { return format_.empty() ? nullptr : &source_format(format_); }

// From the side's root.
std::vector<std::string> VersionPairs::files_in(const Side& side) const {
  std::vector<std::string> files;
  if (side.commit != nullptr) files = side.commit->files_under(side.root);
  if (side.commit == nullptr && fs::exists(side.root)) files = files_with_source_extension(side.root, format());
  for (std::string& file : files)
    file =
        fs::absolute(file).lexically_normal().lexically_relative(fs::absolute(side.root).lexically_normal()).string();
  std::erase_if(files, [&](const std::string& file) {
    return !has_source_extension(file, format()) || file.starts_with('.') || file.find("/.") != std::string::npos;
  });
  return files;
}

void VersionPairs::add_folders(const Side& before, const Side& after) {
  std::set<std::string> names;
  for (const Side* side : {&before, &after}) {
    for (std::string& name : files_in(*side)) names.insert(std::move(name));
  }
  const std::size_t known = pairs_.size();
  for (const std::string& name : names) {
    const auto path_in = [&](const Side& side) { return (fs::path(side.root) / name).lexically_normal().string(); };
    Versions pair{path_in(after), open(before, path_in(before), true), open(after, path_in(after), true)};
    // A file that was a schema and no longer looks like one is an error, not a file to pass over.
    if (pair.before != nullptr && !is_schema(*pair.before->source, format())) pair.before = nullptr;
    if (pair.before != nullptr || (pair.after != nullptr && is_schema(*pair.after->source, format()))) {
      for (const Side* side : {&before, &after}) protect(path_in(*side), kInputRole);
      pairs_.push_back(std::move(pair));
    }
  }
  if (pairs_.size() == known) throw InputError::in_file(after.root, "The folder holds no schema file, and held none.");
}

const Artifact* VersionPairs::open(const Side& side, const std::string& path, bool may_be_absent) {
  DecodeContext& context = contexts_.emplace_back();
  context.vendor = vendor_;
  context.imports = side.commit != nullptr ? committed_imports_ : imports_;
  context.folders = import_folders(includes_, side.root, path);
  if (side.commit != nullptr) {
    context.read_file = [commit = side.commit](const fs::path& file) { return commit->read(file.string()); };
    const std::optional<std::string> bytes = side.commit->read(path);
    if (!bytes) return nullptr;
    sources_.push_back(source_from_bytes(path, *bytes));
  } else {
    if (may_be_absent && !fs::exists(path)) return nullptr;
    sources_.push_back(side.root.empty() ? read_source(path) : peek_source(path));
  }
  return &artifacts_.emplace_back(Artifact{"schema", sources_.back().get(), &context, format_});
}

}  // namespace coremodels
