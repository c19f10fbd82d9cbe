// The parts of the `pattern` rules.
#pragma once

#include "relations/candidates.h"

namespace benchaudit::pattern {

using model::Cell;
using model::Place;
using relations::Search;

/// One of the few like values from which relations are guessed. The judge then tries each on all the others.
struct Probe {
  const Place* claim;  ///< In this file or in a like one.
  Cell cell;
  relations::Evaluator* evaluator;
  Value value() const { return claim->cells[cell]; }
};

/// Different values, from like files too where this file has too few.
std::vector<Probe> probes_of(Search& search, const Place& claim);

void propose_copies_by_name(Search& search, const Place& claim);
void propose_copies_by_value(Search& search, const Place& claim, const std::vector<Probe>& probes);
void propose_statistics_of_lists(Search& search, const Place& claim, const std::vector<Probe>& probes);
/// Whether the very number, which is too long for chance, stands somewhere else in the run.
bool is_stated_elsewhere(relations::Search& search, Value value);
bool names_a_result_of_arithmetic(const relations::Place& place);
void propose_formulas(Search& search, const Place& claim, const std::vector<Probe>& probes);
void propose_comparisons_behind_flag(Search& search, const Place& flag);

}  // namespace benchaudit::pattern
