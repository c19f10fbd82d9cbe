#include "checks/input/input.h"

#include "checks/input/values.h"

namespace benchaudit::input {
namespace {

const BuiltinRule k_unreadable({
    .id = "input/unreadable",
    .effect = Verdict::unreadable,
    .summary = "The file is empty, cut off or malformed",
    .explanation = "Nothing in the file could be checked. A run that is killed while it writes leaves an "
                   "empty file or one such as "
                   "`{\"samples\": [1, 2,`, and that must not pass for a clean result.",
    .remedy = "Restore the file or run the benchmark again; if it is no receipt, add it to `exclude`.",
});

const BuiltinRule k_over_limit({
    .id = "input/over-limit",
    .effect = Verdict::unreadable,
    .summary = "The file is larger or deeper than a limit allows",
    .explanation = "Receipts are untrusted, so their size, decompressed size and nesting are limited. A file "
                   "past a limit, such as a "
                   "gzip file of 1 MB that expands to 2 GB, is refused and nothing in it is checked.",
    .remedy = "Split the file, or raise the limit under `[thresholds]` in benchaudit.toml.",
});

const BuiltinRule k_not_fetched({
    .id = "input/not-fetched",
    .severity = Severity::warning,
    .effect = Verdict::unchecked,
    .summary = "The file is a Git LFS pointer",
    .explanation = "The file starts with `version https://git-lfs.github.com/spec/v1`: it stands for content "
                   "that was not fetched, so "
                   "there is nothing to check.",
    .remedy = "Run `git lfs pull`, then audit again.",
});

const BuiltinRule k_repaired({
    .id = "input/repaired",
    .severity = Severity::note,
    .summary = "The file was read after a repair",
    .explanation = "The file is not plain UTF-8 JSON or CSV: it has, say, a byte-order mark, comments, log "
                   "lines around it or decimal "
                   "commas. It was audited as the clean file would be. The file itself is never changed.",
    .remedy = "Nothing is needed; save the file as plain UTF-8 to lose the note.",
});

const BuiltinRule k_ambiguous({
    .id = "input/ambiguous",
    .severity = Severity::warning,
    .summary = "Part of the file has more than one reading",
    .explanation = "The cell `1,234` may be a thousand times larger than it looks, and a row with too few "
                   "cells may be cut off. The "
                   "message says which reading was taken; other findings rest on it.",
    .remedy = "Write numbers with a decimal point and no separators, and give every row all its cells.",
});

const BuiltinRule k_no_rows({
    .id = "input/no-rows",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "A table of results has a header and no rows",
    .explanation =
        R"(A file that holds only `name,median_ms` is what a run leaves when it stops before its first result.)",
    .remedy = "Run the benchmark again, or remove the file.",
});

const Rule& rule_for(read::Remark::Kind kind) {
  using enum read::Remark::Kind;
  if (kind == repaired) return k_repaired;
  if (kind == ambiguous) return k_ambiguous;
  if (kind == not_fetched) return k_not_fetched;
  return kind == over_limit ? k_over_limit : k_unreadable;
}

}  // namespace

void check(Receipt& receipt, const std::vector<read::Remark>& remarks) {
  for (const read::Remark& remark : remarks)
    receipt.ledger.report(rule_for(remark.kind), {}, {.message = remark.message, .offset = remark.offset});
  if (is_bare_header(receipt.document))
    receipt.ledger.report(k_no_rows, receipt.root(), {.message = "the table has no rows"});
  check_values(receipt, k_repaired);
}

}  // namespace benchaudit::input
