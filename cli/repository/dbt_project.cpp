#include "cli/repository/dbt_project.hpp"

#include "cli/commands/git.hpp"
#include "cli/operations/diff.hpp"
#include "connectors/dbt/parse/project_file.hpp"
#include "core/text/files.hpp"
#include "core/text/output.hpp"

namespace coremodels {

namespace fs = std::filesystem;

std::optional<std::string> DbtProject::folder_of(const std::string& manifest, FileTree& tree) {
  for (fs::path folder = fs::path(manifest).parent_path();; folder = folder.parent_path()) {
    if (tree.entry_at(folder / dbt::kProjectFile) == FileTree::Entry::File) return folder;
    if (!folder.has_relative_path() || folder.filename() == "..") return std::nullopt;
  }
}

DbtProject::DbtProject(FileTree& tree, std::string folder, const std::string& adapter) : folder_(std::move(folder)) {
  const auto path_of = [&](const std::string& inside) { return (fs::path(folder_) / inside).lexically_normal(); };
  const auto list = [&](const std::string& inside) {
    std::vector<std::string> files = tree.files_in(path_of(inside.empty() ? "." : inside));
    if (auto* commit = dynamic_cast<GitTree*>(&tree)) commit->prefetch(path_of(inside), files);
    return files;
  };
  const auto open = [&](const std::string& inside) {
    const std::optional<std::string> bytes = tree.read(path_of(inside));
    if (bytes) protect(path_of(inside), kInputRole);
    return bytes ? source_from_bytes(path_of(inside), *bytes) : nullptr;
  };
  parsed_ = dbt::parse_project({list, open}, adapter);
  manifest_ = std::make_unique<Source>(path_of(dbt::kProjectFile), std::move(parsed_.manifest));
  catalog_ = std::make_unique<Source>(path_of(dbt::kProjectFile), std::move(parsed_.catalog));
}

Submission DbtProject::submission(const Configuration::Estate& estate) const {
  return {.estate = EstateName(estate.name),
          .artifacts = {{"manifest", manifest_.get()}, {"catalog", catalog_.get()}},
          .protect = estate.protect};
}

Audit DbtProject::compare_with(const DbtProject& before, const Configuration::Estate& estate) const {
  Audit result = compare_estates(estate.name, {{before.submission(estate), submission(estate)}});
  std::ranges::move(dbt::compare_unread(before.parsed_, parsed_), std::back_inserter(result.findings));
  for (Finding& finding : result.findings) {
    Position& place = finding.position;
    if (place.line == 0 || place.file == manifest_->name()) place = {dbt::kProjectFile, 1, 1};
    place.file = (fs::path(folder_) / place.file).lexically_normal();
    if (finding.code == "not-compared") finding.detail += " Give the base commit's with --old manifest=PATH.";
  }
  for (Loss& loss : result.lossiness) loss.position = {};  // no file has that text
  return result;
}

}  // namespace coremodels
