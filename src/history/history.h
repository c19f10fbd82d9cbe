// The life of receipts in a git repository: `benchaudit history`.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "benchaudit/audit.h"

namespace benchaudit::history {

enum class Event {
  added,
  first_seen,  ///< At the edge of a shallow clone.
  changed,
  renamed,
  deleted,
  evidence_changed,  ///< The receipt stayed as it was, and a file that it depends on turned its verdict.
};

struct ChangedValue {
  std::string pointer;
  Scalar before;  ///< Empty for a value that was added.
  Scalar after;   ///< Empty for one that was removed.
};

struct Step {
  std::string commit;
  std::string date;
  std::string author;
  std::string subject;
  Event event = Event::changed;
  std::string path;  ///< In the repository, at this commit.
  std::vector<ChangedValue> values;
  std::size_t value_count = 0;        ///< `values` holds only the first of very many.
  std::vector<std::string> evidence;  ///< The files that the receipt depends on and that the commit changed.
  std::optional<Verdict> verdict;     ///< Empty once the receipt is deleted.
  std::optional<Verdict> turned_from;
  std::optional<Finding> worst;  ///< The first warning or error.
};

struct ReceiptHistory {
  std::string path;         ///< As the user would type it from the working directory.
  std::vector<Step> steps;  ///< Oldest first.
};

/// Each version is audited against the files of its own commit, under the settings of `options.revision`
/// (HEAD if it is empty). A folder stands for the receipts that it holds there. Throws `Error`.
std::vector<ReceiptHistory> trace(const std::vector<std::string>& paths, Options options);

}  // namespace benchaudit::history
