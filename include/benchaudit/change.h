// Under `--changed`: a receipt's results beside those of the base.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace benchaudit {

enum class Better { unknown, lower, higher };

/// What the samples say of a difference.
enum class Significance { no_samples, too_few, insignificant, significant };

/// Ordered by how much a reviewer needs to see it.
enum class Trend {
  regressed,  ///< Worse, and past the threshold.
  removed,
  worse,
  changed,  ///< It moved, but the conditions differ, or nothing says which way is better.
  better,
  added,
  same,  ///< Within the noise, or untested and within the threshold.
};

/// One result of one case.
struct ResultChange {
  std::string case_name;  ///< Empty for a result of the whole run.
  std::string metric;
  std::string unit;              ///< Of both values, if `metric` does not hold it.
  std::string pointer;           ///< Into the new version; for a removed result, into the old.
  std::optional<double> before;  ///< Empty if it was added.
  std::optional<double> after;   ///< Empty if it was removed.
  Better better = Better::unknown;
  Trend trend = Trend::same;
  Significance significance = Significance::no_samples;
  std::optional<double> p_value;
  std::size_t samples_before = 0;  ///< 0 if it is not known.
  std::size_t samples_after = 0;

  /// Nothing unless there are both values, and the first is not 0.
  std::optional<double> percent() const;
};

/// How a receipt came to be what it is.
enum class Descent {
  edited,
  renamed,
  follows,  ///< It is new, and is compared with an earlier receipt that stays.
  added,    ///< It is new, and no earlier receipt is like it.
  deleted,
};

struct ReceiptChange {
  Descent descent = Descent::edited;
  std::string base_path;  ///< What it is compared with, from the audit root; empty if it was `added`.
  /// How machine, precision or settings differ, as "cpu: M2, now M4". With any, the numbers do not compare.
  std::vector<std::string> differences;
  std::vector<ResultChange> results;  ///< In source order, the removed ones last.
};

}  // namespace benchaudit
