# Both hooks run the benchaudit on PATH. They are given no file names, since a file that is named is audited
# even if it is no receipt, and since an edit to a source file can make a receipt stale.
- id: benchaudit
  name: benchaudit
  description: Audit the benchmark receipts that this commit affects
  language: system
  entry: benchaudit check --changed HEAD
  pass_filenames: false
  always_run: true
- id: benchaudit-all
  name: benchaudit (every receipt)
  description: Audit every benchmark receipt in the repository
  language: system
  entry: benchaudit check
  pass_filenames: false
  always_run: true
