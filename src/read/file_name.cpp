#include "read/file_name.h"

#include <array>
#include <utility>

#include "read/read.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::read {

std::string_view without_gz(std::string_view path) {
  return extension(path) == ".gz" ? path.substr(0, path.size() - 3) : path;
}

NameHint hint_in_name(std::string_view path) {
  using enum NameHint;
  constexpr std::array<std::pair<std::string_view, NameHint>, 17> k_hints{{{".json", json},
                                                                           {".jsonc", json},
                                                                           {".jsonl", json_lines},
                                                                           {".ndjson", json_lines},
                                                                           {".csv", table},
                                                                           {".tsv", table},
                                                                           {".md", markdown},
                                                                           {"", text},
                                                                           {".txt", text},
                                                                           {".log", text},
                                                                           {".out", text},
                                                                           {".stdout", text},
                                                                           {".bench", text},
                                                                           {".dat", text},
                                                                           {".result", text},
                                                                           {".results", text},
                                                                           {".receipt", text}}};
  const std::string suffix = extension(without_gz(path));
  for (const auto& [known, hint] : k_hints) {
    if (suffix == known) return hint;
  }
  return other;
}

bool has_receipt_name(std::string_view path) {
  const NameHint hint = hint_in_name(path);
  const std::string_view name = file_name(without_gz(path));
  return hint == NameHint::json || hint == NameHint::json_lines || hint == NameHint::table ||
         name == "mlperf_log_summary.txt" || name == "mlperf_log_detail.txt";
}

}  // namespace benchaudit::read
