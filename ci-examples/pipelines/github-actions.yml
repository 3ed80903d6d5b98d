# Fails a pull request that breaks what coremodels.yaml names.
name: coremodels
on: [pull_request, merge_group]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - if: ${{ !vars.COREMODELS_REPOSITORY }}
        run: echo "::error::Set the variable COREMODELS_REPOSITORY to the OWNER/NAME of coremodels." && exit 2
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.COREMODELS_REPOSITORY }}
          ref: ${{ vars.COREMODELS_REF }} # the tag of a release is downloaded, and any other commit is built
          path: .coremodels
      - uses: ./.coremodels
