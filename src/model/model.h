// What a receipt is: its places and their meanings. It is built once, and holds no finding.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "claims/names.h"
#include "claims/sample.h"
#include "model/place.h"

namespace benchaudit::model {

struct File {
  std::string path;  ///< In the source.
  std::shared_ptr<const Document> document;
};

/// Places of one sort, by the words of their paths.
class Directory {
 public:
  void add(const Place& place) { all_.push_back(&place); }
  std::span<const Place* const> all() const { return all_; }
  /// Those that are near `place` or share a word with it. There are few however large the receipt is, and
  /// they are in no order.
  std::span<const Place* const> around(const Place& place, std::vector<const Place*>& scratch) const;

 private:
  std::vector<const Place*> all_;
  mutable std::unordered_map<Hash, std::vector<const Place*>> by_term_;
};

/// The model of one file, or of like files, which are then its rows. Use it from one thread.
class Model {
 public:
  Model(std::vector<File> files, const Settings& settings);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  const std::vector<File> files;
  const Names names;
  const Hash serial;  ///< No other model has it, as one may have this one's address later.

  const Place& root() const { return places_.front(); }
  /// Outer ones first.
  const std::deque<Place>& places() const { return places_; }
  /// Null if there is no such place.
  const Place* with_id(Hash id) const;
  /// The place that has those words in its path, and that is a row or a view as `like` is; or null.
  const Place* with_words(Hash word_sum, const Place& like) const;

  Directory numbers;     ///< Every place of numbers.
  Directory columns;     ///< Places of numbers or flags that are repeated.
  Directory row_places;  ///< Rows of anything.
  bool is_cut = false;   ///< It has too many places, and some are left out.

  bool is_too_deep = false;

  /// What is worked out about its places on first use.
  struct Memory {
    std::unordered_map<Hash, std::unordered_map<Hash, std::vector<Cell>>> groups;
    std::unordered_map<Hash, std::shared_ptr<const Sample>> samples;
    /// Whether each holds for all its values here; nothing if it has no evidence.
    std::unordered_map<Hash, std::optional<bool>> relations;
    std::size_t sampled_values = 0;
    std::uint32_t lookups = 0;
    std::optional<std::vector<Term>> file_terms;
    std::vector<std::pair<double, const Place*>> by_value;
  };
  mutable Memory memory;

 private:
  friend class ModelBuilder;
  std::deque<Place> places_;
  mutable std::unordered_map<Hash, const Place*> by_id_;
  mutable std::unordered_multimap<Hash, const Place*> by_words_;
};

/// Fills in what the keys above a place say of its values. Its parent must have been described.
void describe(Place& place);

}  // namespace benchaudit::model
