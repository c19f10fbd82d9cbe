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
  enum class Binds : std::uint8_t {
    never,
    if_it_decides,  ///< If some rival of theirs lacks it.
    as_a_hint,      ///< Likewise, and otherwise it still breaks a tie.
    always,
  };
  Hash axis = 0;
  Hash id = 0;
  Binds binds = Binds::never;
};

struct Match {
  CataloguePtr file;
  std::vector<TagId> tags;
  std::vector<Trait> traits;  ///< Sorted by id.
  Hash spelling = 0;          ///< Of the labels that have the subject's own words.
  int score = 0;
  int missing = 0;  ///< Telling words of the subject that no label has.
  int surplus = 0;  ///< Telling words of the fitting labels that the subject has not.

  bool is_another = false;  ///< A label is the subject but for a number: `model-32b` for "model-8b".

  bool has(Hash trait) const;
  bool is_exact() const { return missing == 0 && surplus == 0; }
};
using MatchPtr = std::shared_ptr<const Match>;

/// Counts the telling words of one wording in the texts of many rows.
class WordCounter {
 public:
  explicit WordCounter(const Wording& wording) : wording_(wording) {}
  int in(const Catalogue& file, std::span<const TagId> tags) const;
  int in(const Match& match) const { return in(*match.file, match.tags); }

 private:
  const Wording& wording_;
  mutable std::unordered_map<const Catalogue*, std::vector<model::Overlap>> overlaps_;
};

/// Compares one subject with all rows of one file.
class Matcher {
 public:
  Matcher(const Subject& subject, CataloguePtr file);

  /// Whether the file has enough of the subject's own words anywhere.
  bool finds_anything() const { return finds_anything_; }
  struct Best {
    int score = 0;
    std::vector<Cell> rows;
  };
  /// Of `file->rows[rows]`. With a `field`, its keys count as labels, and one of them must fit.
  Best best(std::size_t rows, const Place* field = nullptr) const;
  bool has_most_words(std::size_t rows, Cell row) const;
  /// The labels of a row and of those above it.
  std::vector<TagId> tags_of(std::size_t rows, Cell row) const;
  /// Those that spell the subject. The 2 of "02-merge" is not also the number of a repetition.
  std::vector<TagId> spelling_among(std::span<const TagId> tags) const;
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
