// The evidence that is in reach of a claim, in the order in which its name fits. Every proposer starts here.
#pragma once

#include <algorithm>

#include <vector>

#include "model/likeness.h"
#include "relations/search.h"

namespace benchaudit::relations {

using model::Terms;

/// A place whose values, or rows, go with a claim.
struct Candidate {
  const Place* place;
  const model::Route* route = nullptr;
  model::Likeness likeness;
  int distance = 0;
  bool is_elsewhere = false;  ///< In another file.
  bool is_tied = true;        ///< In this file, or in one that belongs to it by name.
  bool is_unrivalled = true;  ///< No other candidate fits as well.
  double cost = 0;

  /// In the claim's object or one next to it, or joined to it by a label or by the names of the files.
  bool is_near() const;
  /// In another file that is called a summary, whose rows are seldom the cases themselves.
  bool is_in_another_summary() const;
};

struct Wanted {
  model::Directory model::Model::* among;
  model::StatisticIs statistic = model::StatisticIs::the_function;
  Terms explained;  ///< Words of the claim that its kind accounts for, as "rate" does for a share.
  std::size_t most = 4;
};

bool is_called_a_summary(const model::Model& model);
/// One case of a map is no summary or copy of the others, and a row is none of its own list.
bool is_among_like_rows(const Place& claim, const Place& evidence);

/// Of the places that pass `test`, the few that fit best. None is one of the claim's own like rows.
std::vector<Candidate> candidates_for(Search& search, const Place& claim, const Wanted& wanted,
                                      FunctionRef<bool(const Place&)> test);

/// One number in reach of a claim.
struct Nearby {
  Operand operand;
  Terms terms;  ///< Of its keys below what it shares with the claim, and of the label of its row.
  int distance = 0;
  bool is_baseline = false, is_candidate = false;
  const Place& place() const { return *operand.place; }
};

/// The numbers beside and above a claim, the nearest first.
std::vector<const Place*> places_near(const Place& claim, std::size_t most);
/// Those of them that pass `test`.
std::vector<Nearby> numbers_near(const Place& claim, std::size_t most, FunctionRef<bool(const Place&)> test);
/// Numbers that pass `test` in the labelled rows of the claim's own list, and of the short lists around it.
void add_numbers_of_rows(Search& search, const Place& claim, FunctionRef<bool(const Place&)> test,
                         std::vector<Nearby>& found);
/// That statistic of each list or column that passes `test`, in and around the claim's object.
void add_statistics_of_rows(Search& search, const Place& claim, Statistic statistic,
                            FunctionRef<bool(const Place&)> test, std::vector<Nearby>& found);

/// The terms of the entries of a list, for `Wanted::explained`.
Terms terms_of(std::initializer_list<const WordList*> lists);
/// The telling words of `terms` that are not in `others`.
Terms telling_without(const Terms& terms, const Terms& others);
/// How many telling words of `terms` are in none of the others.
inline std::size_t count_without(const Terms& terms, const auto&... others) {
  std::size_t count = 0;
  for (auto term = terms.begin(); term != terms.end(); ++term)
    count += term->weight != Term::Weight::light && !(model::has(others, *term) || ...) &&
                     std::find(terms.begin(), term, *term) == term
                 ? 1
                 : 0;
  return count;
}

/// `total_layers` and `replica_count` are not the sums of the numbers that `layer` and `replica` give the
/// rows.
bool counts_what_it_numbers(const Place& claim, const Place& column);

/// The kin of all that one object says of one table.
Hash table_kin(const Place& claim, const Place& evidence, Hash kind = 0);

}  // namespace benchaudit::relations
