// Reads one line of a table as one of the fields that its subjects have.
#pragma once

#include <deque>

#include "checks/published/binding.h"

namespace benchaudit::published {

/// A binding by its line alone, which the other numbers of its subject have yet to bear out.
struct Proposal : Binding {
  bool needs_row = false;   ///< The header names the field, but the line does not show that this is the run.
  bool spells_key = false;  ///< The subject and the line's name have all words of the key between them.
  int missing_elsewhere = 0;  ///< See `Reading::least_missing_without`.
};

/// One way to read one layout of a table in some files.
struct Attempt {
  const Table& table;
  const Layout& layout;
  const Sources& sources;
  const Settings& settings;
  Way way;
  Anchor anchor;
  std::vector<Field> fields;
};

class LineBinder {
 public:
  LineBinder(const Attempt& attempt, const Line& line);

  std::optional<Proposal> bind(std::size_t subject);

 private:
  /// Subjects, each with the digits of its number.
  using Nominators = std::vector<std::pair<std::size_t, Digits>>;

  void nominate();
  bool may_be(const Field& field) const;
  /// The scale at which the field has most of their digits, and the bits of those.
  std::pair<const Scale*, float> best_scale(const Field& field, const Nominators& nominators) const;
  std::optional<Proposal> propose(const Reading& reading, Reading::Outcome outcome,
                                  std::size_t subject) const;
  bool stands(const Reading& reading, const Reading::Outcome& outcome, std::size_t subject) const;
  /// Whether the header and the label leave one value, whatever the other numbers are.
  bool is_named(const Reading& reading, const Reading::Outcome& outcome, std::size_t subject) const;
  relations::Fit fit_of(int shared_words) const;
  /// Whether the words of the line's name are those of the key, no more and no fewer.
  bool is_its_key(const Evidence& evidence) const;
  bool spells_key(const Evidence& evidence, std::size_t subject) const;
  int words_of_key(const Field& field) const;
  const Number& number(std::size_t subject) const { return attempt_.table.numbers[*line_.numbers[subject]]; }

  const Attempt& attempt_;
  const Line& line_;
  std::ptrdiff_t count_;  ///< Of its numbers.
  Captions captions_;
  std::vector<int> shared_words_;  ///< By field, with the line's name.
  std::deque<Reading> readings_;
};

}  // namespace benchaudit::published
