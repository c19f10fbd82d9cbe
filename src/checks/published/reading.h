// One reading of a line: a field at a scale, in the rows that the line's other numbers point to.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "checks/published/evidence.h"
#include "checks/published/scale.h"
#include "relations/support.h"

namespace benchaudit::published {

/// What says, beside a subject's label, which rows are meant.
struct Captions {
  WordCounter name;     ///< Of the line.
  WordCounter context;  ///< The headings above the table.
};

class Reading {
 public:
  Reading(const Table& table, const Line& line, const Captions& captions, const Field& field,
          const Scale& scale);

  const Field& field;
  const Scale& scale;

  struct Outcome {
    const Evidence* evidence = nullptr;  ///< Null if the labels leave none, or too many.
    Comparison comparison;
    std::size_t choices = 0;     ///< The different values that nothing decides between. Any of them will do.
    relations::Support support;  ///< Of the other subjects.
  };
  /// The subject's own number has no say in which rows are chosen.
  Outcome outcome(std::size_t subject);
  /// Over the other subjects whose numbers hold. It is above 0 in a table that adds remarks to every label.
  int least_missing_without(std::size_t subject) const;

 private:
  /// By axis, the traits of which a row should have one.
  struct Demand {
    std::vector<Hash> traits;
    bool is_strict = false;
    auto operator<=>(const Demand&) const = default;
  };
  using Demands = std::map<Hash, Demand>;

  Comparison compared(std::size_t subject, const Evidence& evidence) const;
  void vote(std::size_t subject);
  Demands demands_without(std::size_t subject) const;
  std::vector<const Evidence*> choose(std::size_t subject, const Demands& demands) const;
  std::vector<Outcome> outcomes_under(const Demands& demands) const;

  const Table& table_;
  const Line& line_;
  const Captions& captions_;
  struct Votes {
    Hash axis = 0;
    int all = 0;
    int binding = 0;
  };
  using Tally = std::map<Hash, Votes>;  ///< By trait.
  /// By subject, the traits of the rows that have its number; nothing if none has.
  std::vector<std::optional<Tally>> votes_;
  Tally tally_;
  int voters_ = 0;
  int words_in_labels_ =
      0;  ///< Of the line's name, in the labels of each voter's row: a column may be one engine's.
  std::map<Demands, std::vector<Outcome>> outcomes_;
};

}  // namespace benchaudit::published
