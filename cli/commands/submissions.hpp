#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "cli/commands/setting.hpp"

namespace coremodels {

// ESTATE and ARTIFACT, `own`, and the options that say how to read the artifacts and which graph to use.
std::vector<Option> with_artifact_options(bool is_estate_required, std::vector<Option> own);

// Opens the artifacts that the arguments or the configuration name, and owns their text.
class Submissions {
 public:
  Submissions(const Arguments& arguments, const Configuration& configuration)
      : arguments_(arguments), configuration_(configuration) {}

  Submission named();
  Submission named_without_artifacts() const;
  std::vector<Submission> configured();

 private:
  Configuration::Estate chosen() const;
  Submission prepare(const Configuration::Estate& estate) const;
  Submission open(const Configuration::Estate& estate);

  const Arguments& arguments_;
  const Configuration& configuration_;
  std::vector<std::unique_ptr<Source>> sources_;
  std::deque<DecodeContext> contexts_;
  std::deque<std::string> formats_;
};

}  // namespace coremodels
