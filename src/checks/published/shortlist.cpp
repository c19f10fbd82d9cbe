#include "checks/published/shortlist.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "checks/published/survey.h"

namespace benchaudit::published {
namespace {

constexpr std::size_t k_most_labels_sought = 12;
/// A file has a line's numbers if that is less likely by these bits than it takes to pick the file.
constexpr double k_bits_to_stand_out = 3;
/// A file of prompts or logs has the words of any table.
constexpr std::size_t k_spellings_of_a_wordy_file = 4000;
/// Like files that are named after one row: versions, machines, repeats.
constexpr std::size_t k_most_files_of_a_row = 4;

/// Raw rows, and a file that was measured again, have the labels of a table but not its numbers.
std::size_t files_taken_by_labels(Anchor anchor) {
  return anchor == Anchor::cited ? 6 : anchor == Anchor::alike ? 0 : 3;
}

bool has_most(WordMask found, const Subject& subject) {
  return subject.own != 0 && 2 * std::popcount(found & subject.own) >= std::popcount(subject.own);
}

double bits_of(const Line& line, std::span<const float> weights) {
  double bits = 0;
  for (const auto& number : line.numbers) bits += number ? weights[*number] : 0;
  return bits;
}

class Shortlist {
 public:
  Shortlist(const Receipt& page, const Table& table, const Bindings& bindings, const Files& files,
            Anchor anchor)
      : page_(page),
        table_(table),
        bindings_(bindings),
        files_(files),
        anchor_(anchor),
        is_taken_(files.size()) {
    const SoughtNumbers sought(table, bindings);
    for (std::size_t file = 0; file < files.size(); ++file)
      weights_.push_back(sought.weights_in(survey(file).phases));
  }

  Files choose() && {
    for (const Layout& layout : table_.layouts) {
      for (const Line& line : layout.lines) take_file_of(line, layout);
      take_files_of_rows(layout);
    }
    if (!is_mostly_bound(bindings_)) take_by_labels();
    Files taken;
    for (std::size_t file = 0; file < files_.size(); ++file) {
      if (is_taken_[file]) taken.push_back(files_[file]);
    }
    return taken;
  }

 private:
  const Survey& survey(std::size_t file) const {
    return Survey::of(page_.source, page_.settings, files_[file]->path);
  }

  /// The share of the subjects that have most of their words in the file.
  double share_of_labels(std::size_t file, const Layout& layout) const {
    const Survey& known = survey(file);
    const std::size_t stride = layout.subjects.size() / k_most_labels_sought + 1;
    double sought = 0;
    double found = 0;
    for (std::size_t i = 0; i < layout.subjects.size(); i += stride, ++sought) {
      const Subject& subject = layout.subjects[i];
      found += has_most(words_among(subject.wording, known.spellings) |
                            words_among(subject.wording, files_[file]->words),
                        subject)
                   ? 1
                   : 0;
    }
    return found / std::max(sought, 1.0);
  }

  void take_file_of(const Line& line, const Layout& layout) {
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t file = 0; file < files_.size(); ++file) {
      const double bits = bits_of(line, weights_[file]);
      if (bits >= k_bits_to_stand_out + std::log2(files_.size())) ranked.emplace_back(-bits, file);
    }
    std::sort(ranked.begin(), ranked.end());
    const Layout& other = table_.layouts[&layout == table_.layouts.data() ? 1 : 0];
    const auto best = std::ranges::find_if(ranked, [&](const auto& entry) {
      return is_taken_[entry.second] || share_of_labels(entry.second, layout) > 0 ||
             share_of_labels(entry.second, other) > 0;
    });
    if (best != ranked.end()) is_taken_[best->second] = true;
  }

  /// The best few files that are named after the subject, each with the bits of the row's numbers in it.
  std::vector<std::pair<double, std::size_t>> files_named_after(const Layout& layout, std::size_t row) const {
    const Subject& subject = layout.subjects[row];
    std::vector<std::tuple<bool, bool, int, double, std::size_t>> ranked;
    for (std::size_t file = 0; file < files_.size(); ++file) {
      const WordMask words = words_among(subject.wording, files_[file]->words);
      const bool is_linked = std::ranges::count(subject.files, files_[file]->path) > 0;
      if (!is_linked && !has_most(words, subject)) continue;
      double bits = 0;
      for (const Line& line : layout.lines)
        bits += line.numbers[row] ? std::max(0.0F, weights_[file][*line.numbers[row]]) : 0;
      ranked.emplace_back(!is_linked, bits < k_bits_to_stand_out, -std::popcount(words), -bits, file);
    }
    std::ranges::sort(ranked);
    std::vector<std::pair<double, std::size_t>> best;
    for (const auto& [is_unlinked, lacks_digits, words, bits, file] : ranked) {
      if (best.size() < k_most_files_of_a_row && (!lacks_digits || words == std::get<2>(ranked.front())))
        best.emplace_back(-bits, file);
    }
    return best;
  }

  /// With one file for each row, that of a wrong number may have nothing else of the table.
  void take_files_of_rows(const Layout& layout) {
    std::vector<std::pair<double, std::size_t>> named;
    double bits = 0;
    for (std::size_t row = 0; row < layout.subjects.size(); ++row) {
      const auto files = files_named_after(layout, row);
      if (!files.empty()) bits += std::ranges::max(files).first;
      named.insert(named.end(), files.begin(), files.end());
    }
    if (anchor_ > Anchor::named && bits < 2 * k_bits_to_stand_out) return;
    for (const auto& [own, file] : named) is_taken_[file] = true;
  }

  void take_by_labels() {
    std::size_t left = files_taken_by_labels(anchor_);
    for (std::size_t file = 0; file < files_.size() && left > 0; ++file) {
      const auto fits = [&](const Layout& layout) { return 2 * share_of_labels(file, layout) >= 1; };
      if ((anchor_ > Anchor::cited && survey(file).spellings.size() > k_spellings_of_a_wordy_file) ||
          std::ranges::none_of(table_.layouts, fits))
        continue;
      is_taken_[file] = true;
      --left;
    }
  }

  const Receipt& page_;
  const Table& table_;
  const Bindings& bindings_;
  const Files& files_;
  Anchor anchor_;
  std::vector<std::vector<float>> weights_;  ///< By file.
  std::vector<bool> is_taken_;
};

}  // namespace

SoughtNumbers::SoughtNumbers(const Table& table, const Bindings& bindings)
    : table_(table), bindings_(bindings) {
  // Of a larger table, evenly spaced rows stand for the rest.
  constexpr std::size_t k_most_numbers_sought = 120;
  const std::size_t stride = table_.numbers.size() / k_most_numbers_sought + 1;
  for (std::size_t i = 0; i < table_.numbers.size(); ++i) {
    if (!is_settled(bindings[i]) && (bindings[i] || table.numbers[i].row % stride == 0))
      sought_.emplace_back(i, table.numbers[i]);
  }
}

std::vector<float> SoughtNumbers::weights_in(std::span<const Phase> sorted) const {
  constexpr double k_share_in_own_file = 0.9;
  std::vector<float> weights(table_.numbers.size());
  for (const auto& [number, digits] : sought_) {
    const double chance = digits.chance() * static_cast<double>(sorted.size());
    // A large file has any three digits, which then say nothing.
    if (chance == 0 || chance >= k_share_in_own_file) continue;
    const double odds =
        digits.fit_any(sorted) ? k_share_in_own_file / chance : (1 - k_share_in_own_file) / (1 - chance);
    weights[number] = std::log2(static_cast<float>(odds));
  }
  return weights;
}

bool SoughtNumbers::are_lost(std::span<const Phase> before, std::span<const Phase> after) const {
  const auto is_lost = [&](const auto& entry) {
    return bindings_[entry.first] && entry.second.fit_any(before) && !entry.second.fit_any(after);
  };
  if (std::ranges::any_of(sought_, is_lost)) return true;
  const std::vector<float> then = weights_in(before);
  const std::vector<float> now = weights_in(after);
  return std::ranges::any_of(table_.layouts, [&](const Layout& layout) {
    return std::ranges::any_of(layout.lines, [&](const Line& line) {
      return bits_of(line, then) >= k_bits_to_stand_out + std::max(k_bits_to_stand_out, bits_of(line, now));
    });
  });
}

Files shortlist(const Receipt& page, const Table& table, const Bindings& bindings, const Files& files,
                Anchor anchor) {
  return files.empty() ? Files() : Shortlist(page, table, bindings, files, anchor).choose();
}

}  // namespace benchaudit::published
