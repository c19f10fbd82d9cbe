name: Try the Action
on: workflow_dispatch
permissions:
  contents: read
jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        id: audit
        with:
          paths: fixtures/first/honest.json
      - env:
          REPORT: ${{ steps.audit.outputs.json }}
        run: grep -q '"consistent"' "$REPORT"
