# Goes in .github/workflows/. The repository variable COREMODELS_REPOSITORY names where coremodels is kept.
name: schemas
on: pull_request

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # diff reads the base commit
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.COREMODELS_REPOSITORY }}
          path: .coremodels
      - name: Build coremodels
        id: build
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          .coremodels/scripts/run --version
          echo "$PWD/.coremodels/build" >> "$GITHUB_PATH"
      - name: Audit the estates of coremodels.yaml
        run: coremodels audit --format github --report "markdown=$GITHUB_STEP_SUMMARY"
      - name: Compare the schemas with the base branch
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: coremodels diff --against "$BASE" schemas --format github --report "markdown=$GITHUB_STEP_SUMMARY"
