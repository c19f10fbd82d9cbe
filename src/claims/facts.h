// What one check learns about a receipt and a later one builds on.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "claims/vocabulary.h"
#include "document/document.h"
#include "source/digest.h"

namespace benchaudit {

namespace relations {
class Search;
}

/// Repeated measurements of one quantity, in run order and without warm-ups.
struct Series {
  Value container;            ///< The list of numbers or of records.
  std::vector<Value> values;  ///< Numbers.
  Unit unit;
  bool is_time = false;
  bool is_selection = false;  ///< Labels picked the values among other rows of `container`.
};

/// The stated statistics of one quantity, with or without samples. Each may be missing.
struct Summary {
  Value owner;  ///< The object that holds them.
  Value mean, median, minimum, maximum, deviation;
  Value low, high;  ///< The ends of a confidence interval.
  Value count;      ///< The declared number of samples.
  Unit unit;
  bool is_time = false;
  std::optional<std::size_t> series;  ///< Into `Facts::series`.
};

/// A statistic that was verified against its samples.
struct Binding {
  Value claim;
  std::size_t series = 0;
  Statistic statistic = Statistic::none;
};

/// A speedup, ratio or relative change, and the two values that it compares.
struct Comparison {
  Value claim;
  Value numerator;
  Value denominator;
};

/// A digest that a receipt states for a file.
struct Pin {
  enum class State { matches, differs, absent, unreadable };
  Value claim;
  std::string written;  ///< The path as the receipt has it.
  std::string path;     ///< Where the file is, or would be, in the source.
  Algorithm algorithm = Algorithm::sha256;
  std::string stated;  ///< Lower-case hexadecimal.
  std::string actual;  ///< Of the stored bytes, if they could be read.
  State state = State::absent;
  bool is_artifact = false;  ///< An output of the run, as opposed to a source that may move on.
  /// For an absent file. It is `never` only where a full history has the receipt and no such file.
  enum class Committed { unknown, once, never } committed = Committed::unknown;
  bool is_of_another_tree = false;  ///< Its list was made in a folder that is not here.
  bool settled = false;             ///< Its claim has been entered in the ledger.
};

struct Facts {
  std::vector<std::string> packs;  ///< The names of the packs that recognised the receipt.
  /// Rule families that a pack covers in full, so that conventions must not guess at them.
  std::vector<std::string> covered_families;
  // In small pieces, which can take the memory that the search for them frees.
  std::deque<Series> series;
  std::deque<Summary> summaries;
  std::deque<Binding> bindings;
  std::map<NodeId, std::string> labels;  ///< What a pack calls a list of samples, or the owner of a summary.
  std::shared_ptr<relations::Search> relations;  ///< The model, and what was decided of each value.
  std::vector<Comparison> comparisons;
  std::vector<Pin> pins;
  std::vector<Value> own_commits;               ///< Fields that a pack declares to be the measured commit.
  std::vector<Value> foreign_commits;           ///< Fields that a pack declares to be another project's.
  std::vector<Value> failed_rows;               ///< Cases that the receipt says failed or were skipped.
  std::vector<std::string> failures;            ///< One line for each, for the report.
  std::vector<Value> limitations;               ///< The strings that state limitations.
  std::vector<std::string> limitations_beside;  ///< Those stated in a file beside the receipt.
  std::string replay_hardware;                  ///< Set once a kernel's result has been used.
};

}  // namespace benchaudit
