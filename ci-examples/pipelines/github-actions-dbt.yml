# Goes in .github/workflows/ of a dbt project whose requirements.txt has its adapter, and whose profiles.yml takes its
# credentials from the environment. The repository variable COREMODELS_REPOSITORY names where coremodels is kept.
name: dbt
on: pull_request

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git python3-venv
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the base commit is compiled too
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.COREMODELS_REPOSITORY }}
          path: .coremodels
      - name: Build coremodels and install dbt
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          .coremodels/scripts/run --version
          python3 -m venv /opt/dbt && /opt/dbt/bin/pip install -q -r requirements.txt
          printf '%s\n' "$PWD/.coremodels/build" /opt/dbt/bin >> "$GITHUB_PATH"
      - name: Compare the models with the base branch
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: .coremodels/ci-examples/pipelines/dbt-gate "$BASE" --format github --report "markdown=$GITHUB_STEP_SUMMARY"
