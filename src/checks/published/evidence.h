// What the receipts have for each subject of a table, found by labels alone.
#pragma once

#include <set>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "checks/published/digits.h"
#include "checks/published/match.h"
#include "packs/selector.h"

namespace benchaudit::published {

enum class Way : std::uint8_t {
  row,        ///< A subject names a row, and a line is a field of the rows.
  key,        ///< A subject names a field: "Peak memory" is `peak_memory_mb`.
  statistic,  ///< A subject names many rows, and a line is a statistic of their field.
};

struct Evidence {
  MatchPtr match;
  const Place* place = nullptr;
  Value value;  ///< The first of them, for a statistic.
  Interval amount;
  std::size_t count = 1;
  Phase phase = 0;  ///< Of the amount.
};

/// One thing that a line may be.
struct Field {
  Hash id = 0;  ///< The same in like files, and in other versions of a file.
  Estimator estimator;
  std::vector<std::vector<Evidence>> by_subject;
};

/// Bounds the time that one table takes, in values looked at.
class Budget {
 public:
  void spend(std::size_t values) { spent_ += values; }
  bool is_spent() const { return spent_ > k_most_values; }

 private:
  static constexpr std::size_t k_most_values = 1'000'000;
  std::size_t spent_ = 0;
};

/// The files to look in, and the values there that may be used.
struct Sources {
  std::vector<CataloguePtr> files;
  std::optional<packs::Selector> selector;
  bool keeps_rare_fields = false;
  /// Each with a position in `Table::layouts`, in the order in which they are tried.
  std::set<std::pair<Way, std::size_t>> ways{{Way::row, 0}, {Way::row, 1},       {Way::key, 0},
                                             {Way::key, 1}, {Way::statistic, 0}, {Way::statistic, 1}};
  bool are_earlier = false;  ///< Versions from history.
  float chosen_from = 1;     ///< How many files were looked at for each of these.
};

/// The values that lie in what the selector selects; all if there is none.
class Selection {
 public:
  explicit Selection(const Sources& sources);
  bool has(Value value) const;

 private:
  std::optional<std::unordered_set<const Node*>> selected_;
};

/// Unless the sources keep rare ones, only the fields that two subjects have, or the only subject. None if
/// the budget runs out.
std::vector<Field> fields_for(const Layout& layout, Way way, const Sources& sources, Budget& budget);
/// How many values the fields have for the subject.
std::size_t candidates_of(std::size_t subject, std::span<const Field> fields);
/// For messages: "/cases/2/median_ms in results/run.json".
std::string describe(const Evidence& evidence, const Estimator& estimator, const Source& source);

}  // namespace benchaudit::published
