#pragma once

#include <deque>
#include <vector>

#include "cli/commands/setting.hpp"
#include "cli/operations/intake.hpp"

namespace coremodels {

// ESTATE and ARTIFACT, `own`, and the options that say how to read the artifacts and which graph to use.
std::vector<Option> with_artifact_options(bool is_estate_required, std::vector<Option> own);

// Flags win over the configuration.
Configuration::Estate with_flags(Configuration::Estate estate, const Arguments& arguments);

// Opens the artifacts that the arguments or the configuration name, and owns their text.
class Submissions {
 public:
  Submissions(const Arguments& arguments, const Configuration& configuration)
      : arguments_(arguments), configuration_(configuration), access_(trust_of(arguments)) {}

  Submission named();
  Submission named_without_artifacts() const;
  std::vector<Submission> configured();
  // For `diff`. None unless the files are a vendor's artifacts.
  std::vector<EstateVersions> versions_of(const std::vector<FileVersions>& files);

 private:
  Submission open(Configuration::Estate estate);
  Submission open_version(const Connector& vendor, const Artifact& first, const char* option);

  const Arguments& arguments_;
  const Configuration& configuration_;
  Access access_;
  std::deque<Intake> intakes_;
};

}  // namespace coremodels
