# Goes in .gitlab-ci.yml. The variable COREMODELS_REPOSITORY is the address to clone coremodels from.
schemas:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0 # diff reads the base commit
  before_script:
    - apt-get update -qq && apt-get install -y -qq ca-certificates git
    - git clone --depth 1 "$COREMODELS_REPOSITORY" /opt/coremodels
    - /opt/coremodels/scripts/run --version
    - export PATH="/opt/coremodels/build:$PATH"
  script:
    - coremodels audit --report gitlab=code-quality.json --report junit=audit.xml
    - coremodels diff --against "$CI_MERGE_REQUEST_DIFF_BASE_SHA" schemas --report junit=diff.xml
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
      junit: [audit.xml, diff.xml]
