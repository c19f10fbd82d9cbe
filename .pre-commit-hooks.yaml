# Both hooks run the benchaudit on PATH. `commit` and `merge-commit` are the stage names that every version of
# pre-commit knows.
- id: benchaudit
  name: benchaudit
  description: Audit the benchmark receipts that this commit affects
  language: system
  # The file names are all that tells `--all-files` from a commit. They count as changed, not as receipts.
  entry: benchaudit check --changed :pre-commit
  exclude: ^-
  require_serial: true
  always_run: true
  stages: [commit, merge-commit, manual]
- id: benchaudit-all
  name: benchaudit (every receipt)
  description: Audit every benchmark receipt in the repository
  language: system
  entry: benchaudit check
  pass_filenames: false
  always_run: true
  stages: [commit, merge-commit, manual]
