#include "checks/stats/neighbours.h"

#include <algorithm>
#include <array>

#include "util/path.h"
#include "util/text.h"

namespace benchaudit::stats {
namespace {

const WordList k_summary_file_words("stats.summary_files");
const WordList k_raw_file_words("stats.raw_files");

constexpr std::size_t k_most_raw_files = 4;
constexpr std::array<std::string_view, 5> k_data_extensions{".csv", ".jsonl", ".json", ".tsv", ".ndjson"};

bool is_data_file(std::string_view path) {
  return std::find(k_data_extensions.begin(), k_data_extensions.end(), extension(path)) !=
         k_data_extensions.end();
}

std::string_view stem_of(std::string_view name) {
  return name.substr(0, name.rfind('.'));
}

}  // namespace

std::vector<std::string> raw_files_beside(const Receipt& receipt) {
  const std::string folder(parent_path(receipt.path));
  const std::string_view own = file_name(receipt.path);
  std::vector<std::string> files;
  const auto offer = [&](const std::string& name) {
    if (files.size() == k_most_raw_files || name == own ||
        std::find(files.begin(), files.end(), name) != files.end())
      return;
    const auto path = resolve_path(folder, name);
    if (path && receipt.source.stat(*path)) files.push_back(name);
  };

  std::size_t named = 0;
  for (const Value value : receipt.members([](const Name& name) { return name.has(k_raw_file_words); })) {
    if (!value.is_string() || !is_data_file(value.text()) || ++named > k_most_raw_files) continue;
    offer(std::string(value.text()));
    offer(std::string(file_name(value.text())));
  }

  const std::string_view stem = stem_of(own);
  const Name meaning = parse_name(stem);
  if (meaning.is(k_summary_file_words)) {
    for (const Entry& entry : receipt.source.list(folder).value_or(std::vector<Entry>())) {
      if (is_data_file(entry.name) && parse_name(stem_of(entry.name)).has(k_raw_file_words))
        offer(entry.name);
    }
    return files;
  }
  // Guessing names keeps the cost constant in a folder of thousands of summaries.
  const std::string lower = to_lower(stem);
  const std::string_view word = k_summary_file_words.entries().front();
  const std::size_t at = lower.rfind(word);
  if (at == std::string::npos) return files;
  const std::string before(stem.substr(0, at));
  const std::string after(stem.substr(at + word.size()));
  for (const std::string_view ending : k_data_extensions) {
    for (const std::string& raw : k_raw_file_words.entries())
      offer(before + raw + after + std::string(ending));
    if (!before.empty()) offer(before.substr(0, at - 1) + after + std::string(ending));
  }
  return files;
}

}  // namespace benchaudit::stats
