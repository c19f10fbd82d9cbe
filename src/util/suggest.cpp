#include "util/suggest.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace benchaudit {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t above = row[j];
      row[j] = std::min({above + 1, row[j - 1] + 1, diagonal + (c == b[j - 1] ? 0 : 1)});
      diagonal = above;
    }
  }
  return row.back();
}

}  // namespace

std::string did_you_mean(std::string_view typed, const std::vector<std::string_view>& known) {
  typed = typed.substr(0, 100);
  std::string_view best;
  std::size_t least = std::max<std::size_t>(2, typed.size() / 3) + 1;
  for (const std::string_view word : known) {
    // Swapped letters are one slip, not two.
    const bool shuffled = std::is_permutation(typed.begin(), typed.end(), word.begin(), word.end());
    if (const std::size_t distance = edit_distance(typed, word) / (shuffled ? 2 : 1); distance < least) {
      least = distance;
      best = word;
    }
  }
  return best.empty() ? std::string() : fmt::format("; did you mean `{}`?", best);
}

}  // namespace benchaudit
