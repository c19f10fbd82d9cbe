name: benchaudit
description: Audit benchmark receipts, annotate the findings and write a job summary
inputs:
  paths:
    description: Files, folders or archives to audit, one on each line
    default: .
  base:
    description: Audit only what the changes since this revision affect; empty audits everything
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: The least severity that fails the step, error or warning
    default: error
  arguments:
    description: More flags for `benchaudit check`, separated by white space
    default: ""
  binary:
    description: An installed benchaudit to use; without it, the action takes the release of its tag, or builds one
    default: ""
  sha256:
    description: The digest that the release's tarball must have; without it, the one that the release lists
    default: ""
outputs:
  json:
    description: The path of the JSON report
    value: ${{ steps.audit.outputs.json }}
  sarif:
    description: The path of the SARIF report
    value: ${{ steps.audit.outputs.sarif }}
  html:
    description: The path of the HTML report
    value: ${{ steps.audit.outputs.html }}
runs:
  using: composite
  steps:
    - name: Fetch the release
      id: release
      if: inputs.binary == ''
      shell: bash
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        RELEASE_SHA256: ${{ inputs.sha256 }}
      run: |
        # Status 3 means that there is no release to use. A wrong digest ends the step.
        status=3
        if [[ $ACTION_REF == v[0-9]* ]]; then
          status=0
          "$GITHUB_ACTION_PATH/scripts/fetch-release" "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF" \
            "$RUNNER_TEMP/benchaudit" "$RELEASE_SHA256" || status=$?
        fi
        if ((status != 3)); then exit "$status"; fi
        rm -rf "$RUNNER_TEMP/benchaudit"
        if [[ $RELEASE_SHA256 ]]; then
          echo "::error::sha256 is given, but $ACTION_REF has no release that runs here"
          exit 1
        fi
        cd "$GITHUB_ACTION_PATH"
        sources=$(find CMakeLists.txt CMakePresets.json cmake include rules scripts src /etc/os-release ! -type d -print0 |
          LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)
        echo "build-key=benchaudit-$(uname -m)-${sources%% *}" >> "$GITHUB_OUTPUT"
    - name: Look for an earlier build
      id: cache
      if: steps.release.outputs.build-key
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/benchaudit
        key: ${{ steps.release.outputs.build-key }}
    - name: Build
      id: build
      if: steps.release.outputs.build-key && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/scripts/package" "$RUNNER_TEMP/benchaudit-dist"
        mkdir -p "$RUNNER_TEMP/benchaudit"
        tar -xzf "$RUNNER_TEMP"/benchaudit-dist/*.tar.gz -C "$RUNNER_TEMP/benchaudit" --strip-components=1
    # Saved before the audit, since a job that fails saves no cache at its end.
    - name: Keep the build
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/benchaudit
        key: ${{ steps.release.outputs.build-key }}
    - name: Audit
      id: audit
      shell: bash
      # Inputs go through the environment, so that none is read as shell code.
      env:
        AUDIT_PATHS: ${{ inputs.paths }}
        AUDIT_BASE: ${{ inputs.base }}
        AUDIT_FAIL_ON: ${{ inputs.fail-on }}
        AUDIT_ARGUMENTS: ${{ inputs.arguments }}
        AUDIT_BINARY: ${{ inputs.binary }}
      run: |
        benchaudit=${AUDIT_BINARY:-$RUNNER_TEMP/benchaudit/bin/benchaudit}
        reports=$(mktemp -d "$RUNNER_TEMP/benchaudit.XXXXXX")
        mapfile -t paths < <(grep . <<< "$AUDIT_PATHS")
        read -ra arguments <<< "${AUDIT_ARGUMENTS//$'\n'/ }"
        if [[ $AUDIT_BASE ]]; then arguments+=(--changed "$AUDIT_BASE"); fi

        # Status 1 means findings, which the last command judges; any other failure ends the step.
        tolerate_findings() { "$benchaudit" "$@" || (($? == 1)); }
        tolerate_findings check "${arguments[@]}" --format json -- "${paths[@]}" > "$reports/report.json"
        echo "json=$reports/report.json" >> "$GITHUB_OUTPUT"
        for format in sarif html; do
          tolerate_findings merge "$reports/report.json" --format "$format" > "$reports/report.$format"
          echo "$format=$reports/report.$format" >> "$GITHUB_OUTPUT"
        done
        tolerate_findings merge "$reports/report.json" --format markdown >> "$GITHUB_STEP_SUMMARY"
        "$benchaudit" merge "$reports/report.json" --format github --fail-on "$AUDIT_FAIL_ON"
