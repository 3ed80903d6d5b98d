#pragma once

#include <optional>
#include <string>

#include "cli/operations/configuration.hpp"
#include "connectors/dbt/parse/parse.hpp"

namespace coremodels {

// One version of a dbt project, read from its own files.
class DbtProject {
 public:
  // The nearest folder above the manifest that has a dbt_project.yml.
  static std::optional<std::string> folder_of(const std::string& manifest, FileTree& tree);

  // `adapter` may be empty.
  DbtProject(FileTree& tree, std::string folder, const std::string& adapter);

  const dbt::Parsed& parsed() const { return parsed_; }
  Audit compare_with(const DbtProject& before, const Configuration::Estate& estate) const;

 private:
  Submission submission(const Configuration::Estate& estate) const;

  std::string folder_;
  dbt::Parsed parsed_;
  std::unique_ptr<Source> manifest_;
  std::unique_ptr<Source> catalog_;
};

}  // namespace coremodels
