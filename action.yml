name: fightlab check
description: Checks a game's balance against its targets and baselines, and puts the report in the job's summary

inputs:
  scenarios:
    description: The scenario files or folders to check, one on each line
    default: scenarios
  since:
    description: A git revision whose baselines the report compares with, or nothing for none
    default: ${{ github.event.pull_request.base.sha }}
  flags:
    description: More flags for `fightlab check`, separated by spaces
    default: ""
  wheel:
    description: A wheel of fightlab to install, as pip would name it. Without one, fightlab is built once and cached.
    default: ""

outputs:
  markdown:
    description: The path of the report, which fits a pull request's comment
    value: ${{ steps.check.outputs.markdown }}

runs:
  using: composite
  steps:
    - if: inputs.wheel != ''
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
      run: python -m pip install --no-deps --upgrade --target "$RUNNER_TEMP/fightlab" "$WHEEL"

    # hashFiles reads only the workspace, and an action is usually outside it.
    - if: inputs.wheel == ''
      id: source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: echo "hash=$(find Cargo.toml Cargo.lock src -type f | sort | xargs cat | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - if: inputs.wheel == ''
      id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/fightlab
        key: fightlab-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    # It builds a copy, which is outside any Cargo workspace of the repository.
    - if: inputs.wheel == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: (copy=$(mktemp -d) && cp -R "$GITHUB_ACTION_PATH/." "$copy" && cd "$copy" && cargo install --locked --path . --root "$RUNNER_TEMP/fightlab")
    # It is saved at once, since a job that fails saves no cache at its end.
    - if: inputs.wheel == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/fightlab
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - id: check
      shell: bash
      env:
        SCENARIOS: ${{ inputs.scenarios }}
        SINCE: ${{ inputs.since }}
        FLAGS: ${{ inputs.flags }}
      run: |
        echo "$RUNNER_TEMP/fightlab/bin" >> "$GITHUB_PATH"
        report=$RUNNER_TEMP/balance.md
        rm -f "$report"
        echo "markdown=$report" >> "$GITHUB_OUTPUT"
        set -f
        arguments=(--markdown "$report" $FLAGS)
        if [ -n "$SINCE" ]; then
          # A checkout has only its own commit. If this fetch fails, fightlab says what to do.
          if ! git rev-parse --quiet --verify --end-of-options "$SINCE^{commit}" > /dev/null &&
            git fetch --quiet --depth=1 --end-of-options origin "${SINCE#origin/}"; then
            SINCE=$(git rev-parse FETCH_HEAD)
          fi
          arguments+=("--since=$SINCE")
        fi
        while IFS= read -r path; do
          [ -z "$path" ] || arguments+=("$path")
        done <<< "$SCENARIOS"
        code=0
        "$RUNNER_TEMP/fightlab/bin/fightlab" check "${arguments[@]}" || code=$?
        [ ! -f "$report" ] || cat "$report" >> "$GITHUB_STEP_SUMMARY"
        exit $code
