#include "cli/repository/pipelines.hpp"

namespace coremodels {

std::string github_workflow(const std::string& action) {
  const std::string opening = R"(# Fails a pull request that breaks what coremodels.yaml names.
name: coremodels
on: [pull_request, merge_group]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
)";
  if (!action.empty()) return opening + "      - uses: " + action + "\n";
  return opening + R"(      - if: ${{ !vars.COREMODELS_REPOSITORY }}
        run: echo "::error::Set the variable COREMODELS_REPOSITORY to the OWNER/NAME of coremodels." && exit 2
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.COREMODELS_REPOSITORY }}
          ref: ${{ vars.COREMODELS_REF }} # the tag of a release is downloaded, and any other commit is built
          path: .coremodels
      - uses: ./.coremodels
)";
}

std::string gitlab_job() {
  return R"yaml(# Fails a merge request that breaks what coremodels.yaml names. The variable COREMODELS_REPOSITORY is the address to
# clone coremodels from, and COREMODELS_REF its tag. A release is downloaded, and any other commit is built and cached.
coremodels:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0 # diff reads the base commit
  cache:
    key: coremodels
    paths: [.coremodels]
    when: always
  before_script:
    - apt-get update -qq && apt-get install -y -qq ca-certificates curl git
    - git clone --depth 1 ${COREMODELS_REF:+--branch "$COREMODELS_REF"} "${COREMODELS_REPOSITORY:?}" /opt/coremodels
    - /opt/coremodels/scripts/install .coremodels
    - export PATH="$PWD/.coremodels:$PATH"
  script:
    - coremodels diff --against "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --report gitlab=code-quality.json --report junit=diff.xml
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
      junit: diff.xml
)yaml";
}

}  // namespace coremodels
