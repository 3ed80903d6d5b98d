# Fails a merge request that breaks what coremodels.yaml names. The variable COREMODELS_REPOSITORY is the address to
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
