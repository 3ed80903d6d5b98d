#include "connectors/dbt/files.hpp"

#include <filesystem>

#include "connectors/dbt/dataset.hpp"
#include "connectors/dbt/dbt.hpp"
#include "core/model/subjects.hpp"

namespace coremodels::dbt {
namespace {

// What tests, contracts and descriptions say is said in the YAML.
bool is_on_yaml(const Finding& finding) {
  return finding.section == Section::Conformance ||
         sql::matches_any(finding.code, "access-*|contract-*|key-*|constraint-*|enum-*|field-now-*");
}

// The line where the word stands first or last, or else 1.
std::uint32_t line_of(std::string_view word, std::string_view code, bool is_last) {
  const std::string wanted = lower_case(word);
  const std::string text = lower_case(code);
  std::size_t found = 0;
  for (std::size_t at = text.find(wanted); !wanted.empty() && at != std::string::npos; at = text.find(wanted, at + 1)) {
    if ((at > 0 && is_word_character(text[at - 1])) || is_word_character(text[at + wanted.size()])) continue;
    found = at;
    if (!is_last) break;
  }
  return 1 + static_cast<std::uint32_t>(std::ranges::count(code.substr(0, found), '\n'));
}

}  // namespace

std::string project_folder(const std::vector<Artifact>& artifacts) {
  const Artifact* manifest =
      find_where(artifacts, [](const Artifact& artifact) { return artifact.name == "manifest"; });
  const std::filesystem::path folder = std::filesystem::path(manifest->source->name()).parent_path();
  const bool is_fetched = folder.string().find("://") != std::string::npos;
  return folder.filename() == "target" && !is_fetched ? folder.parent_path().string() : "";
}

std::string file_of(const Type& dataset, std::string_view key) {
  const Value& metadata = metadata_of(dataset.facts);
  const std::string file = replace_all(metadata[key].text(), "\\", "/");
  const std::string& package = metadata["package"].text();
  return file.empty() || package.empty() || file.starts_with("dbt_packages/") ? file
                                                                              : "dbt_packages/" + package + "/" + file;
}

void locate(const Type& dataset, const Reading& fresh, Finding& finding) {
  std::string file = is_on_yaml(finding) ? file_of(dataset, kYaml) : "";
  if (file.empty()) file = file_of(dataset, "file");
  if (file.empty()) return;
  const bool is_reader = finding.code == "downstream-broken";
  const auto code = fresh.files.find(file);
  const std::string word = split_subject(is_reader ? finding.before : finding.field).back();
  finding.position = {file, code != fresh.files.end() && !word.empty() ? line_of(word, code->second, !is_reader) : 1,
                      1};
  finding.folder = fresh.folder;
}

}  // namespace coremodels::dbt
