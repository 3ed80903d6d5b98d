#pragma once

#include <string>

// The pipelines that `init` writes. ci-examples/pipelines has the same.
namespace coremodels {

// `action` is what `uses:` takes. With none, the repository's variables say where coremodels is kept.
std::string github_workflow(const std::string& action);
std::string gitlab_job();

}  // namespace coremodels
