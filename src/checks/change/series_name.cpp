#include "checks/change/series_name.h"

#include <algorithm>
#include <vector>

#include "checks/provenance/run_date.h"
#include "claims/run.h"
#include "model/words.h"
#include "util/text.h"

namespace benchaudit::change {
namespace {

constexpr std::size_t k_shortest_hash = 7;
constexpr std::string_view k_separators = "-_.:+ ";

std::vector<std::string_view> pieces_of(std::string_view name) {
  std::vector<std::string_view> pieces;
  while (!name.empty()) {
    const std::size_t end = std::min(name.find_first_of(k_separators), name.size());
    if (end > 0) pieces.push_back(name.substr(0, end));
    name.remove_prefix(std::min(end + 1, name.size()));
  }
  return pieces;
}

/// "01", "120000Z", "01T12".
bool is_part_of_a_time(std::string_view piece) {
  return is_digit(piece.front()) && piece.size() > 1 &&
         piece.find_first_not_of("0123456789TZ") == std::string_view::npos;
}

/// "run", "r" and "v", before a number.
bool announces_number(std::string_view word) {
  return word == "r" || word == "v" || (!word.empty() && parse_name(word).is(words::k_repetition));
}

void add_lasting_words(std::string_view name, std::string& series) {
  const std::vector<std::string_view> pieces = pieces_of(name);
  bool in_a_number = false;  // A date, a time or a version goes on over several pieces.
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const std::string_view piece = pieces[i];
    const std::string_view rest = name.substr(static_cast<std::size_t>(piece.data() - name.data()));
    const std::string_view letters = piece.substr(0, piece.find_last_not_of("0123456789") + 1);
    const bool is_number = letters.empty();
    const bool is_date = is_digit(piece.front()) && !date_in(rest.substr(0, 10)).empty() && piece.size() >= 4;
    // "0007_result.json" and "run-7.json", but not "7.json", which may be a size.
    const bool is_serial =
        is_number ? (i == 0 ? piece.size() > 2 && piece.front() == '0' : announces_number(pieces[i - 1]))
                  : letters.size() < piece.size() && announces_number(letters);
    const bool is_version =
        is_number && rest.size() > piece.size() + 1 &&
        std::ranges::count(rest.substr(0, rest.find_first_not_of("0123456789.")), '.') >= 2 &&
        i + 2 < pieces.size() && is_decimal(pieces[i + 2]);
    const bool goes_on =
        in_a_number && (is_part_of_a_time(piece) || (is_number && *(piece.data() - 1) == '.'));
    const bool is_hash = piece.size() >= k_shortest_hash && is_hex(piece) && !is_number;
    const bool is_epoch = is_number && provenance::latest_moment(piece) && !piece.ends_with("0000");
    in_a_number = is_date || is_version || goes_on || (is_serial && letters == "v");
    if (!in_a_number && !is_serial && !is_hash && !is_epoch) series.append(piece).append(" ");
  }
}

}  // namespace

std::string series_name(std::string_view path) {
  std::string series;
  for (const std::string_view name : split(path, '/')) {
    add_lasting_words(name, series);
    series += '/';
  }
  return series;
}

}  // namespace benchaudit::change
