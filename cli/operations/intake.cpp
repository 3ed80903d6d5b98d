#include "cli/operations/intake.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/operations/file_tree.hpp"
#include "cli/operations/folders.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/output.hpp"
#include "core/text/strings.hpp"
#include "formats/registry.hpp"

namespace coremodels {
namespace {

const ArtifactKind* kind_named(const Connector& connector, std::string_view name) {
  for (const ArtifactKind& kind : connector.artifacts) {
    if (!name.empty() && is_one_of(lower_case(name), {kind.name, kind.alias})) return &kind;
  }
  return nullptr;
}

// `name=PLACE`, or a bare place for the vendor's first artifact. Only the vendor's own names split at `=`.
std::pair<std::string_view, std::string> split_artifact(const Connector& connector, const std::string& argument) {
  const std::size_t equals = argument.find('=');
  const ArtifactKind* kind = equals != std::string::npos ? kind_named(connector, argument.substr(0, equals)) : nullptr;
  if (kind == nullptr) return {connector.artifacts.front().name, argument};
  return {kind->name, argument.substr(equals + 1)};
}

bool is_url(std::string_view place) {
  const std::size_t end = place.find("://");
  return end != std::string_view::npos && std::all_of(place.begin(), place.begin() + end, is_word_character);
}

}  // namespace

Intake::Intake(const Access& access, Configuration::Estate estate)
    : access_(access),
      estate_(std::move(estate)),
      submission_{.estate = EstateName(estate_.name),
                  .maps = prefix_maps(estate_.maps),
                  .mode = compatibility_named(estate_.mode),
                  .protect = estate_.protect} {
  for (const std::string& folder : estate_.includes) access_.require(folder);
  require_folders(estate_.includes);
}

void Intake::add_listed() {
  for (const std::string& argument : estate_.artifacts) {
    const auto [name, place] = split_artifact(submission_.estate.connector, argument);
    is_url(place) ? add_url(name, place) : add_path(name, place);
  }
}

void Intake::add_path(std::string_view name, const std::string& path) {
  name = known_name(name);
  access_.require(path);
  // Only a vendor whose artifacts are plain schemas takes a folder of them.
  if (submission_.estate.connector.judge == nullptr || !std::filesystem::is_directory(path))
    return add(name, access_.read(path, estate_.migrations.encoding), import_folders(estate_.includes, "", path));
  const Format* format = estate_.format.empty() ? nullptr : &source_format(estate_.format);
  const std::size_t known = submission_.artifacts.size();
  FileTree disk;
  std::vector<std::string> files = disk.files_in(path);
  require_scripts(access_, path, files);
  const std::vector<MigrationFolder> folders = migration_folders(disk, path, files, format, estate_.migrations);
  for (const MigrationFolder& folder : folders)
    add(name, manifest_of(path, folder, estate_.migrations), import_folders(estate_.includes, path, path));
  leave_out(folders, files);
  for (const std::string& inside : files) {
    if (!is_worth_a_look(inside, format)) continue;
    const std::string file = std::filesystem::path(path) / inside;
    std::unique_ptr<Source> source =
        unless_binary(file, [&] { return access_.peek(file, estate_.migrations.encoding); });
    const FileRole role = source ? role_in_folder(*source, format) : FileRole::Unrelated;
    if (role == FileRole::Unrelated) continue;
    protect(file, kInputRole);
    add(name, std::move(source), import_folders(estate_.includes, path, file));
    if (role == FileRole::Guess) submission_.artifacts.back().guessed_as = inside;
  }
  if (submission_.artifacts.size() == known) throw InputError::in_file(path, "The folder holds no schema file.");
}

void Intake::add_text(std::string_view name, std::string_view text) {
  name = known_name(name);
  const auto earlier = std::count_if(submission_.artifacts.begin(), submission_.artifacts.end(),
                                     [&](const Artifact& artifact) { return artifact.name == name; });
  add(name,
      source_from_bytes(earlier == 0 ? fmt::format("<{}>", name) : fmt::format("<{} {}>", name, earlier + 1), text),
      {});
}

void Intake::add_url(std::string_view name, const std::string& url) {
  name = known_name(name);
  http::Fetched fetched = http::fetch(name, url, access_.trust());
  if (!fetched.problem.empty()) return submission_.fetch_problems.push_back(std::move(fetched.problem));
  // Two URLs may differ in their hidden queries alone.
  const bool is_taken = std::any_of(sources_.begin(), sources_.end(),
                                    [&](const auto& source) { return source->name() == fetched.shown_url; });
  if (is_taken) fetched.shown_url = fmt::format("({}) {}", sources_.size() + 1, fetched.shown_url);
  add(name, source_from_bytes(fetched.shown_url, fetched.bytes, estate_.migrations.encoding), {});
}

std::string_view Intake::known_name(std::string_view name) const {
  const Connector& connector = submission_.estate.connector;
  if (const ArtifactKind* kind = kind_named(connector, name)) return kind->name;
  std::vector<std::string> names;
  for (const ArtifactKind& kind : connector.artifacts) names.emplace_back(kind.name);
  throw InputError(fmt::format("{} has no artifact '{}'. Use: {}.", connector.title, name, join(names, " | ")));
}

void Intake::add(std::string_view name, std::unique_ptr<Source> source,
                 std::vector<std::filesystem::path> import_folders) {
  DecodeContext& context = contexts_.emplace_back();
  context.imports = contexts_.front().imports;
  context.vendor = estate_.source_vendor;
  context.encoding = estate_.migrations.encoding;
  context.folders = std::move(import_folders);
  context.read_file = access_.import_reader();
  submission_.artifacts.push_back({name, sources_.emplace_back(std::move(source)).get(), &context, estate_.format});
}

std::vector<PrefixMap> prefix_maps(const std::vector<std::string>& texts) {
  const auto without_last_dot = [](std::string prefix) {
    return prefix.ends_with('.') ? prefix.erase(prefix.size() - 1) : prefix;
  };
  std::vector<PrefixMap> maps;
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals + 1 == text.size())
      throw InputError(fmt::format("--map takes PREFIX=PREFIX, such as DEV_DB=PROD_DB, not '{}'.", text));
    maps.push_back({without_last_dot(text.substr(0, equals)), without_last_dot(text.substr(equals + 1))});
  }
  return maps;
}

Compatibility compatibility_named(const std::string& mode) {
  return mode == "backward"  ? Compatibility::Backward
         : mode == "forward" ? Compatibility::Forward
         : mode == "full"    ? Compatibility::Full
                             : Compatibility::Unnamed;
}

}  // namespace coremodels
