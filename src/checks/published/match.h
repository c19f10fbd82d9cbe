// The rows of a receipt whose labels fit a subject of a table best.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "checks/published/catalogue.h"

namespace benchaudit::published {

/// Something that is true of a row, and that all rows behind a column may have in common.
struct Trait {
  /// Whether the other rows must have it too, if most have.
  enum class Binds : std::uint8_t { never, if_it_decides, always };
  Hash axis = 0;
  Hash id = 0;
  Binds binds = Binds::never;
};

struct Match {
  CataloguePtr file;
  std::vector<TagId> tags;
  std::vector<Trait> traits;  ///< Sorted by id.
  int score = 0;
  int missing = 0;  ///< Telling words of the subject that no label has.
  int surplus = 0;  ///< Telling words of the fitting labels that the subject has not.

  bool has(Hash trait) const;
  bool is_exact() const { return missing == 0 && surplus == 0; }
};
using MatchPtr = std::shared_ptr<const Match>;

/// Compares one subject with all rows of one file.
class Matcher {
 public:
  Matcher(const Subject& subject, CataloguePtr file);

  /// Whether any label or key has a word that is the subject's own.
  bool finds_anything() const { return finds_anything_; }
  struct Best {
    int score = 0;
    std::vector<Cell> rows;
  };
  /// Of `file->rows[rows]`. With a `field`, its keys count as labels, and one of them must fit.
  Best best(std::size_t rows, const Place* field = nullptr) const;
  /// The labels of a row and of those above it.
  std::vector<TagId> tags_of(std::size_t rows, Cell row) const;
  bool fits(TagId tag) const { return overlaps_[tag].mine != 0; }
  MatchPtr describe(std::vector<TagId> tags) const;

 private:
  model::Overlap overlap_of(std::span<const TagId> tags, model::Overlap so_far) const;
  int score_of(const model::Overlap& shared) const;

  const Subject& subject_;
  CataloguePtr file_;
  bool is_linked_;
  bool finds_anything_ = false;
  /// By tag. Their side of it is worked out on first use.
  mutable std::vector<model::Overlap> overlaps_;
  std::vector<std::vector<model::Overlap>> by_row_;
};

}  // namespace benchaudit::published
