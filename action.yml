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
    description: An installed benchaudit to use; without it, the action builds its own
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
    - name: Build benchaudit
      if: inputs.binary == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/run" --version'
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
        benchaudit=${AUDIT_BINARY:-$GITHUB_ACTION_PATH/build/benchaudit}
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
