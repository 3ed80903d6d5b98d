# For a dbt project whose models use macros, so that only dbt can tell their columns. Its requirements.txt has its
# adapter, and its profiles.yml takes its credentials from the environment. The variables are as in github-actions.yml.
name: dbt
on: pull_request

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the base commit is compiled too
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.COREMODELS_REPOSITORY }}
          ref: ${{ vars.COREMODELS_REF }}
          path: .coremodels
      - uses: ./.coremodels
        with:
          diff: false
      - name: Install dbt
        run: |
          python3 -m venv "$RUNNER_TEMP/dbt" && "$RUNNER_TEMP/dbt/bin/pip" install -q -r requirements.txt
          echo "$RUNNER_TEMP/dbt/bin" >> "$GITHUB_PATH"
      - name: Compare the models with the base branch
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: .coremodels/ci-examples/pipelines/dbt-gate "$BASE" --format github --report "markdown=$GITHUB_STEP_SUMMARY"
