#include "cli/commands/versions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "cli/commands/setting.hpp"
#include "cli/operations/folders.hpp"
#include "core/text/files.hpp"
#include "core/text/output.hpp"
#include "core/text/strings.hpp"
#include "formats/registry.hpp"

namespace coremodels {

namespace fs = std::filesystem;
using Entry = FileTree::Entry;

std::vector<BaseCommit> base_commits_of(const Arguments& arguments) {
  const std::vector<std::string> references = arguments.list("--against");
  return collect(references, [&](const std::string& reference) {
    return BaseCommit{reference, references.size() > 1 ? reference : "", std::make_shared<GitTree>(reference)};
  });
}

VersionPairs::VersionPairs(const Arguments& arguments)
    : format_(arguments.text("--from")),
      vendor_(arguments.text("--source-vendor")),
      includes_(arguments.list("--include")),
      migrations_(migration_options_of(arguments)) {
  require_folders(includes_);
  const std::vector<std::string> paths = arguments.list("PATH");
  const std::vector<std::string> references = arguments.list("--against");
  if (references.empty() && arguments.has("--staged")) throw InputError("--staged requires --against.");
  if (references.empty()) {
    add_versions(paths);
    return;
  }
  title_ = fmt::format("{} since {}", join(paths, ", "), join(references, ", "));
  const auto index = arguments.has("--staged") ? std::make_shared<GitTree>(std::nullopt) : nullptr;
  const auto unmoved = collect(paths, [](const std::string& path) { return Versions<std::string>{path, path}; });
  for (const BaseCommit& commit : base_commits_of(arguments)) add_since(commit, index, unmoved);
}

VersionPairs::VersionPairs(const Configuration::Estate& estate)
    : format_(estate.format),
      vendor_(estate.source_vendor),
      includes_(estate.includes),
      migrations_(estate.migrations) {}

void VersionPairs::add_since(const BaseCommit& commit, const std::shared_ptr<GitTree>& index,
                             const std::vector<Versions<std::string>>& paths,
                             const std::vector<std::string>& old_includes) {
  baseline_ = commit.label;
  Place& before = places_.emplace_back();
  before.git = commit.tree;
  before.further_includes = old_includes;
  Place& after = places_.emplace_back();
  after.git = index;
  for (const Versions<std::string>& path : paths) add_against(commit.reference, path, before, after);
  std::set<std::pair<std::string, std::string>> seen;
  std::erase_if(pairs_, [&](const FileVersions& pair) { return !seen.emplace(pair.name, pair.baseline).second; });
}

const Format* VersionPairs::format() const { return format_.empty() ? nullptr : &source_format(format_); }

void VersionPairs::add_versions(const std::vector<std::string>& paths) {
  if (paths.size() < 2) throw InputError("diff takes OLD and NEW, or --against GIT_REF. See `coremodels diff --help`.");
  const std::vector<std::string> earlier(paths.begin(), paths.end() - 1);
  title_ = fmt::format("{} → {}", join(earlier, ", "), paths.back());
  Place& after = places_.emplace_back();
  const Artifact* last = nullptr;  // it may be a pipe, which can be read once
  for (const std::string& path : earlier) {
    baseline_ = earlier.size() > 1 ? path : "";
    Place& before = places_.emplace_back();
    if (fs::is_directory(path) && fs::is_directory(paths.back())) {
      if (!add_folders({before, path}, {after, paths.back()}))
        throw InputError::in_file(paths.back(), "The folder holds no schema file, and held none.");
      continue;
    }
    const Artifact* first = keep({before, ""}, read_schema(path, migrations_));
    if (last == nullptr) last = keep({after, ""}, read_schema(paths.back(), migrations_));
    pairs_.push_back({paths.back(), first, last, baseline_});
  }
}

void VersionPairs::add_against(const std::string& reference, const Versions<std::string>& paths, Place& before,
                               Place& after) {
  const std::string& path = paths.after;
  if (!before.git->tracks(path)) throw InputError::in_file(path, "The path is outside the git repository.");
  const std::vector<std::string> missing = report_missing_submodules(path, before, after);
  const auto is_around = [&](const std::string& submodule) { return is_within(real_path_of(path), submodule); };
  if (std::any_of(missing.begin(), missing.end(), is_around)) return;
  const Entry was = before.files().entry_at(paths.before);
  const Entry now = after.files().entry_at(path);
  if (was == Entry::None && now == Entry::None)
    throw InputError::in_file(path, fmt::format("The path is neither here nor in {}.", reference));
  if (was == Entry::File || now == Entry::File) {
    protect(path, kInputRole);
    const auto open = [&](const Side& side, const std::string& file) { return keep(side, read(side, file)); };
    pairs_.push_back(
        {fs::path(path).lexically_normal(), open({before, ""}, paths.before), open({after, ""}, path), baseline_});
  }
  if ((was == Entry::Folder || now == Entry::Folder) && !add_folders({before, paths.before}, {after, path}, missing) &&
      missing.empty() && was != Entry::File && now != Entry::File)
    throw InputError::in_file(path, "The folder holds no schema file, and held none.");
}

// One that is not checked out is unchanged if it is at the same commit.
std::vector<std::string> VersionPairs::report_missing_submodules(const std::string& path, Place& before, Place& after) {
  std::map<std::string, std::string> missing = before.git->missing_submodules(path);
  if (after.git) missing.merge(after.git->missing_submodules(path));
  std::vector<std::string> paths;
  const std::shared_ptr<GitTree> index =
      missing.empty() || after.git ? nullptr : std::make_shared<GitTree>(std::nullopt);
  for (const auto& [submodule, commit] : missing) {
    paths.push_back(submodule);
    const bool is_checked_out = !after.git && fs::exists(fs::path(submodule) / ".git");
    if (!is_checked_out &&
        before.git->commit_of_submodule(submodule) == (after.git ? after.git : index)->commit_of_submodule(submodule))
      continue;
    pairs_.push_back({fs::path(submodule).lexically_relative(fs::current_path()), nullptr, nullptr, baseline_,
                      fmt::format("The submodule has changed, and its commit {} is not here. Fetch it with `git "
                                  "submodule update --init`, and no --depth.",
                                  commit.substr(0, 12))});
  }
  return paths;
}

bool VersionPairs::add_folders(const Side& before, const Side& after, const std::vector<std::string>& left_out) {
  Versions<std::vector<std::string>> files{before.place.files().files_in(before.root),
                                           after.place.files().files_in(after.root)};
  const auto prefetch = [&](const Side& side, std::vector<std::string> names) {
    std::erase_if(names, [&](const std::string& name) { return !has_source_extension(name, format()); });
    if (side.place.git) side.place.git->prefetch(side.root, names);
  };
  prefetch(before, files.before);
  prefetch(after, files.after);
  const std::size_t known = pairs_.size();
  add_migrations(before, after, files);
  std::set<std::string> names(files.before.begin(), files.before.end());
  names.insert(files.after.begin(), files.after.end());
  for (const std::string& name : names) {
    const auto holds_it = [&](const std::string& folder) {
      return is_within(real_path_of(fs::path(after.root) / name), folder);
    };
    if (is_worth_a_look(name, format()) && std::none_of(left_out.begin(), left_out.end(), holds_it))
      add_file(before, after, name);
  }
  return pairs_.size() > known;
}

void VersionPairs::add_migrations(const Side& before, const Side& after, Versions<std::vector<std::string>>& files) {
  std::map<std::string, Versions<std::optional<MigrationFolder>>, std::greater<>> folders;
  for (MigrationFolder& folder :
       migration_folders(before.place.files(), before.root, files.before, format(), migrations_))
    folders[folder.path].before = std::move(folder);
  for (MigrationFolder& folder : migration_folders(after.place.files(), after.root, files.after, format(), migrations_))
    folders[folder.path].after = std::move(folder);
  const auto take = [&](const Side& side, const MigrationFolder& folder, std::vector<std::string>& its_files) {
    leave_out({folder}, its_files);
    return folder.steps.empty() ? nullptr : keep(side, manifest_of(side.root, folder, migrations_));
  };
  // Those below come first, so that they are not taken for scripts of the one around them.
  for (const auto& [path, folder] : folders) {
    const Artifact* was =
        take(before, folder.before.value_or(sql::migrations::scripts_in(path, files.before)), files.before);
    const Artifact* now =
        take(after, folder.after.value_or(sql::migrations::scripts_in(path, files.after)), files.after);
    pairs_.push_back({(now != nullptr ? now : was)->source->name(), was, now, baseline_});
  }
}

void VersionPairs::add_file(const Side& before, const Side& after, const std::string& name) {
  const auto path_in = [&](const Side& side) { return (fs::path(side.root) / name).lexically_normal().string(); };
  const auto look_in = [&](const Side& side) {
    return keep(side, unless_binary(name, [&] { return read(side, path_in(side)); }));
  };
  Artifact* was = look_in(before);
  Artifact* now = look_in(after);
  const auto role_of = [&](const Artifact* file) {
    return file != nullptr ? role_in_folder(*file->source, format()) : FileRole::Unrelated;
  };
  const FileRole old_role = role_of(was);
  // A file that was a schema and no longer looks like one is an error, not a file to pass over.
  const FileRole new_role = std::max(old_role, role_of(now));
  if (new_role == FileRole::Unrelated) return;
  if (old_role == FileRole::Guess) was->guessed_as = name;
  if (new_role == FileRole::Guess && now != nullptr) now->guessed_as = name;
  for (const Side* side : {&before, &after}) protect(path_in(*side), kInputRole);
  pairs_.push_back({path_in(after), old_role == FileRole::Unrelated ? nullptr : was, now, baseline_});
}

std::unique_ptr<Source> VersionPairs::read(const Side& side, const std::string& path) const {
  const std::optional<std::string> bytes = side.place.files().read(path);
  return bytes ? source_from_bytes(path, *bytes, migrations_.encoding) : nullptr;
}

Artifact* VersionPairs::keep(const Side& side, std::unique_ptr<Source> source) {
  if (!source) return nullptr;
  DecodeContext& context = contexts_.emplace_back();
  context.vendor = vendor_;
  context.encoding = migrations_.encoding;
  context.imports = side.place.imports;
  context.folders = import_folders(includes_, side.root, source->name());
  context.folders.insert(context.folders.begin(), side.place.further_includes.begin(),
                         side.place.further_includes.end());
  if (GitTree* git = side.place.git.get())
    context.read_file = [git](const fs::path& file) { return git->read_import(file); };
  return &artifacts_.emplace_back(
      Artifact{"schema", sources_.emplace_back(std::move(source)).get(), &context, format_});
}

}  // namespace coremodels
