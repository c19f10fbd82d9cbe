// A run: the files that belong together. What one of them states about the run serves the others.
#pragma once

#include <string>
#include <vector>

#include "claims/receipt.h"

namespace benchaudit {

/// A folder is a run if a file describes it (`meta.json`), if its name dates or numbers it, or if its summary
/// has no name of its own. Elsewhere, as in a flat archive, a run is the files that share a name: `a.json`,
/// `a.summary.csv` and `a.md`. It depends on the source alone, so a walk, a shard and a single file agree.
/// All paths are in the source.
struct Run {
  std::string path;  ///< The folder, or else the files' shared path without extensions.
  bool is_folder = false;
  std::vector<std::string> descriptions;  ///< Data files that describe the run, such as a manifest.
  std::vector<std::string> pages;         ///< Its prose, such as a README.
};

Run run_of(const Source& source, const std::string& path);

/// One of `Run::descriptions`, read. It lives as long as the receipt.
Result<const Document*> run_description(const Receipt& receipt, const std::string& path);

/// Each is empty if it is not stated.
struct RunContext {
  std::string date;  ///< "2024-05-01".
  std::string commit;
  std::string machine;
};

/// What the receipt states, or else the descriptions of its run, or else (for the date) its path.
RunContext context_of(const Receipt& receipt);

/// The first date in a text such as "a-20240501" or "2024-05-01T12:00Z", as "2024-05-01"; or empty.
std::string date_in(std::string_view text);

}  // namespace benchaudit
