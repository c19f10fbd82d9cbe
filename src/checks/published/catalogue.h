// The labels and keys of one receipt's model, indexed by their words.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "checks/published/digits.h"
#include "model/model.h"
#include "source/source.h"

namespace benchaudit::published {

using model::Cell;
using model::Place;

/// One label of one axis, one key, or a part of the file's path.
struct Tag {
  Hash axis = 0;
  model::Label label = 0;
  Wording wording;
  bool is_text = false;
};
using TagId = std::uint32_t;

/// Use it from one thread.
class Catalogue {
 public:
  /// The rows of one place.
  struct Rows {
    const Place* place = nullptr;
    std::size_t above = 0;      ///< The rows that these lie in. The root is the first, and lies in itself.
    std::vector<Cell> parents;  ///< For each row, the one of those that holds it.
    std::vector<std::vector<TagId>> tags;  ///< For each row.
    std::vector<const Place*> numbers;     ///< Their fields.
  };

  Catalogue(model::File file, const Settings& settings);

  const model::Model model;
  const std::vector<Phase> phases;  ///< Of its numbers; sorted.
  std::vector<Tag> tags;
  std::vector<Rows> rows;  ///< Outer ones first.

  /// The rows and tags that a subject is compared with.
  std::size_t size() const { return row_count_ + tags.size(); }
  const std::string& path() const { return model.files.front().path; }
  const Document& document() const { return *model.files.front().document; }
  /// By tag, the words of `wording` that it has. `theirs` is left out.
  std::vector<model::Overlap> overlaps_with(const Wording& wording) const;
  /// The keys of a place's path, the innermost first.
  const std::vector<TagId>& keys_of(const Place& place) const { return keys_[place.order]; }
  /// The range that a number stands for. A "0.8" among numbers of four digits is 0.8000.
  Interval interval(const Place& place, Value number) const;

 private:
  TagId tag(Hash axis, std::string_view text, bool is_text);
  void add_rows(const Place& place, std::size_t above);

  std::size_t row_count_ = 0;
  std::unordered_map<Hash, TagId> known_;
  std::unordered_map<Hash, std::vector<TagId>> by_spelling_;
  std::vector<std::vector<TagId>> keys_;
  std::vector<double> half_units_;  ///< By place, that of its finest number.
};
using CataloguePtr = std::shared_ptr<const Catalogue>;

/// The axes of a file's name and of its folders, and that of all keys.
inline constexpr Hash k_file_axis = 1, k_folder_axis = 2, k_key_axis = 3;

/// Null if the file cannot be read. Each thread keeps those that it has used lately.
CataloguePtr catalogue_of(const Source& source, const Settings& settings, const std::string& path);

}  // namespace benchaudit::published
