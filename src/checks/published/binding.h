// Ties the numbers of a table to values of receipts, as far as the judge's table allows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checks/published/anchors.h"
#include "checks/published/reading.h"

namespace benchaudit::published {

struct Binding {
  Evidence evidence;  ///< None for a ratio of other numbers.
  Comparison comparison;
  relations::Support support;
  Anchor anchor = Anchor::cited;
  bool is_exact = false;     ///< The subject's words and those of its row are the same.
  bool has_choices = false;  ///< Other values would have done as well.
  bool supports_itself =
      false;                  ///< Its own digits were needed. That can show it stale, but cannot verify it.
  bool is_elsewhere = false;  ///< It does not hold, but another row or field of that subject has the number.

  // How it was found, to find it again in another version of the file.
  std::size_t layout = 0;
  std::size_t subject = 0;
  Way way = Way::row;
  Hash field = 0;
  Estimator estimator;
  Scale scale;

  std::string formula;  ///< For a ratio.
  /// If it held for an earlier version of its file, what changed that: "commit 1a2b3c4d5e6f (...)".
  std::optional<std::string> outdated;

  bool holds() const { return comparison.agreement.holds; }
};
/// By number of the table.
using Bindings = std::vector<std::optional<Binding>>;

/// Whether it holds, or has held.
bool is_settled(const std::optional<Binding>& binding);
bool is_wrong(const std::optional<Binding>& binding);
bool is_mostly_bound(const Bindings& bindings);

/// Adds to `bindings` what the sources give. Returns the files, and the ways, in which the labels fit most
/// subjects, bound or not.
Sources bind_table(const Table& table, const Sources& sources, Anchor anchor, const Settings& settings,
                   Budget& budget, Bindings& bindings);

}  // namespace benchaudit::published
