name: coremodels
description: Fails a pull request that breaks a schema, a migration, an API description or a dbt model.

inputs:
  against:
    description: The commit to compare with. It is fetched if the checkout lacks it.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  arguments:
    description: More arguments for `coremodels diff`, one on each line.
    default: ""
  working-directory:
    description: The folder to run it in.
    default: .
  diff:
    description: With `false`, it only puts `coremodels` on the path for the steps after it.
    default: "true"

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        key=$("$GITHUB_ACTION_PATH/scripts/install" --key)
        echo "key=$key" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/coremodels
        key: ${{ steps.source.outputs.key }}
    - name: Install coremodels
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: |
        if [[ ! -e $GITHUB_ACTION_PATH/.git && $REF == v* ]]; then
          export COREMODELS_RELEASE=$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$REF
        fi
        "$GITHUB_ACTION_PATH/scripts/install" "$RUNNER_TEMP/coremodels"
        echo "$RUNNER_TEMP/coremodels" >> "$GITHUB_PATH"
    # Now, as a job that goes red saves no cache at its end.
    - if: ${{ steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/coremodels
        key: ${{ steps.source.outputs.key }}
    - name: Compare with the base commit
      if: ${{ inputs.diff != 'false' }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        AGAINST: ${{ inputs.against }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        if [[ -z $AGAINST ]]; then
          echo "::error::This event has no base commit. Name one with the input 'against'."
          exit 2
        fi
        if ! git rev-parse --quiet --verify --end-of-options "$AGAINST^{commit}" > /dev/null; then
          git fetch --quiet --depth 1 --end-of-options origin "${AGAINST#origin/}" || exit 2
          AGAINST=$(git rev-parse FETCH_HEAD)
        fi
        mapfile -t more < <(grep . <<< "$ARGUMENTS")
        coremodels diff --against "$AGAINST" --format github --report "markdown=$GITHUB_STEP_SUMMARY" "${more[@]}"
