#include "checks/published/match.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "util/text.h"

namespace benchaudit::published {
namespace {

/// A row's link to a file says more than all its words.
constexpr int k_score_of_a_link = 1000;
constexpr Hash k_path_axis = 4;
/// "Clojure/JVM Pedestal" is `jvm`. One word of a longer label is found anywhere.
constexpr int k_most_words_for_a_found_one = 3;

}  // namespace

bool Match::has(Hash trait) const {
  const auto found =
      std::partition_point(traits.begin(), traits.end(), [&](const Trait& own) { return own.id < trait; });
  return found != traits.end() && found->id == trait;
}

int WordCounter::in(const Catalogue& file, std::span<const TagId> tags) const {
  std::vector<model::Overlap>& overlaps = overlaps_[&file];
  if (overlaps.empty()) overlaps = file.overlaps_with(wording_);
  WordMask found = 0;
  for (const TagId tag : tags)
    found |= overlaps[tag].mine != 0 && file.tags[tag].is_text ? overlaps[tag].mine : 0;
  return std::popcount(found & wording_.telling);
}

Matcher::Matcher(const Subject& subject, CataloguePtr file)
    : subject_(subject),
      file_(std::move(file)),
      is_linked_(std::find(subject.files.begin(), subject.files.end(), file_->path()) !=
                 subject.files.end()) {
  overlaps_ = file_->overlaps_with(subject.wording);
  finds_anything_ = score_of(std::accumulate(overlaps_.begin(), overlaps_.end(), model::Overlap(),
                                             [](model::Overlap all, const model::Overlap& one) {
                                               all.mine |= one.mine;
                                               return all;
                                             })) > 0;
  if (!finds_anything_) return;
  for (const Catalogue::Rows& rows : file_->rows) {
    std::vector<model::Overlap> own(rows.numbers.empty() && rows.place->children.empty() ? 0
                                                                                         : rows.tags.size());
    for (Cell row = 0; row < own.size(); ++row)
      own[row] = overlap_of(rows.tags[row],
                            by_row_.empty() ? model::Overlap() : by_row_[rows.above][rows.parents[row]]);
    by_row_.push_back(std::move(own));
  }
}

model::Overlap Matcher::overlap_of(std::span<const TagId> tags, model::Overlap so_far) const {
  for (const TagId tag : tags) {
    so_far.mine |= overlaps_[tag].mine;
    so_far.literally |= overlaps_[tag].literally;
  }
  return so_far;
}

int Matcher::score_of(const model::Overlap& shared) const {
  if (k_most_words_for_a_found_one * std::popcount(shared.mine & subject_.own) <
          std::max(1, std::popcount(subject_.own)) &&
      !is_linked_)
    return 0;
  const WordMask telling = subject_.wording.telling;
  return (is_linked_ ? k_score_of_a_link : 0) + 4 * std::popcount(shared.mine & telling) +
         std::popcount(shared.mine) + std::popcount(shared.literally & telling);
}

Matcher::Best Matcher::best(std::size_t rows, const Place* field) const {
  const model::Overlap of_keys = field != nullptr ? overlap_of(file_->keys_of(*field), {}) : model::Overlap();
  Best best;
  if (field != nullptr && (of_keys.mine & subject_.own) == 0) return best;
  for (Cell row = 0; row < by_row_[rows].size(); ++row) {
    const model::Overlap& own = by_row_[rows][row];
    const int score = score_of({own.mine | of_keys.mine, own.literally | of_keys.literally});
    if (score > best.score) best = {score};
    if (score == best.score && score > 0) best.rows.push_back(row);
  }
  return best;
}

bool Matcher::has_most_words(std::size_t rows, Cell row) const {
  return std::popcount(subject_.wording.telling & ~subject_.remarks & ~by_row_[rows][row].mine) <= 1;
}

std::vector<TagId> Matcher::tags_of(std::size_t rows, Cell row) const {
  constexpr std::size_t k_usual_tags = 64;
  std::vector<TagId> tags;
  tags.reserve(k_usual_tags);
  for (bool is_root = false; !is_root; row = file_->rows[rows].parents[row], rows = file_->rows[rows].above) {
    const std::vector<TagId>& own = file_->rows[rows].tags[row];
    tags.insert(tags.end(), own.begin(), own.end());
    is_root = rows == 0;
  }
  return tags;
}

std::vector<TagId> Matcher::spelling_among(std::span<const TagId> tags) const {
  std::vector<TagId> spelling;
  for (const TagId tag : tags) {
    const WordMask own = overlaps_[tag].mine;
    const auto says_more = [&](TagId other) {
      return overlaps_[other].mine != own && (own & ~overlaps_[other].mine) == 0;
    };
    if (own != 0 && std::ranges::none_of(tags, says_more)) spelling.push_back(tag);
  }
  return spelling;
}

MatchPtr Matcher::describe(std::vector<TagId> tags) const {
  using enum Trait::Binds;
  const model::Overlap all = overlap_of(tags, {});
  Match match{file_, std::move(tags), {},
              0,     score_of(all),   is_linked_ ? 0 : std::popcount(subject_.wording.telling & ~all.mine)};
  match.traits.reserve(match.tags.size() + 4);
  const auto add = [&](Hash axis, Hash value, Trait::Binds binds) {
    match.traits.push_back({axis, model::mixed(axis, value), binds});
  };
  // The labels that fit best account for the subject's words. Others that happen to have one too say nothing.
  std::vector<std::pair<int, TagId>> fitting;
  for (const TagId id : match.tags) {
    const Tag& tag = file_->tags[id];
    model::Overlap& shared = overlaps_[id];
    if (shared.mine != 0 && shared.theirs == 0) shared = model::overlap(subject_.wording, tag.wording);
    add(tag.axis == k_key_axis ? tag.label : tag.axis, tag.label,
        (shared.mine & subject_.own) != 0 ? never
        : tag.axis == k_file_axis         ? as_a_hint
                                          : if_it_decides);
    if (shared.mine != 0) fitting.emplace_back(std::popcount(tag.wording.telling & ~shared.theirs), id);
  }
  std::sort(fitting.begin(), fitting.end());
  WordMask accounted = 0;
  bool path_fits = is_linked_;
  for (const auto& [surplus, id] : fitting) {
    const Tag& tag = file_->tags[id];
    const model::Overlap& shared = overlaps_[id];
    if ((shared.mine & ~accounted & subject_.wording.telling) != 0 && !is_linked_) match.surplus += surplus;
    accounted |= shared.mine;
    if ((shared.mine & subject_.own) == 0) continue;
    match.spelling += tag.label;
    const bool has_other_number =
        (tag.wording.numbers & ~shared.theirs) != 0 && surplus <= std::popcount(shared.theirs);
    match.is_another = match.is_another || (has_other_number && !is_linked_ &&
                                            (subject_.wording.numbers & subject_.own & ~all.mine) != 0);
    path_fits = path_fits || tag.axis == k_file_axis || tag.axis == k_folder_axis;
    // Rows "1" and "4" are `fast_c1` and `fast_c4`: what is left of the label is the same.
    if (surplus > 0)
      add(~tag.axis, tag.wording.sum_of(~shared.theirs), tag.axis == k_key_axis ? if_it_decides : as_a_hint);
    // A 4 is the number of threads, and not that of errors.
    for (std::size_t text = 0; text < subject_.wording.texts.size() && !tag.is_text; ++text) {
      if ((shared.mine & subject_.wording.texts[text]) != 0)
        add(model::mixed(k_path_axis, text + 1), tag.axis, always);
    }
  }
  add(model::mixed(k_path_axis, 0), stable_hash(file_->path()), path_fits ? never : always);
  std::sort(match.traits.begin(), match.traits.end(),
            [](const Trait& a, const Trait& b) { return a.id < b.id; });
  return std::make_shared<const Match>(std::move(match));
}

}  // namespace benchaudit::published
