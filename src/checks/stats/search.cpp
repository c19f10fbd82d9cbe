#include "checks/stats/search.h"

#include <algorithm>

namespace benchaudit::stats {
namespace {

/// Once fruitless searches are this far ahead, like blocks look only beside themselves.
constexpr std::size_t k_most_fruitless = 4;

/// A summary that is one of another table's summaries, and not their middle one, was only repeated from
/// there.
bool is_copy(const Block& block, const Option& option) {
  return option.candidate.summarises != Statistic::none && block.claims.size() == 1 &&
         (option.matches.front().method != 0 || option.variation != Variation::plain);
}

}  // namespace

Searcher::Searcher(const Receipt& receipt, const Declarations& declarations)
    : finder_(receipt),
      maker_(receipt, declarations),
      budget_(2'000'000 + 100 * receipt.document.node_count()) {}

void Searcher::find_options(const Block& block, std::vector<Option>& options) {
  Experience& past = experience_[block.family];
  if (try_as_before(block, past, options) || try_beside(block, past, options)) return;
  const std::size_t patience = block.first().tentative ? 2 : k_most_fruitless;
  const bool search = past.fruitless < patience + past.fruitful && spent_ < budget_ && !block.is_limit;
  for (Candidate& candidate : search ? finder_.all(block) : finder_.beside(block)) {
    if (block.is_limit && candidate.likeness != Likeness::same) continue;
    if (try_candidate(block, std::move(candidate), options)) break;
  }
  const bool fruitful = std::any_of(options.begin(), options.end(), [&](const Option& option) {
    const bool named =
        option.candidate.confidence != Confidence::doubtful && option.candidate.summarises == Statistic::none;
    return named || (option.fits(block) && option.bits() >= k_convincing_bits / 2 && !is_copy(block, option));
  });
  if (options.size() == 1 && options.front().fits(block)) {
    const Candidate& found = options.front().candidate;
    const bool whole_column = found.index != nullptr && found.selection.rows == &found.index->all() &&
                              found.index->table().container == found.container;
    if (whole_column && found.container.parent() == block.owner && found.confidence != Confidence::doubtful)
      past.list = found;
  }
  if (search) ++(fruitful ? past.fruitful : past.fruitless);
}

/// Most receipts repeat one layout, and this saves comparing its names for every row.
bool Searcher::try_as_before(const Block& block, const Experience& past, std::vector<Option>& options) {
  std::optional<Candidate> candidate = past.list ? finder_.in_same_place(block, *past.list) : std::nullopt;
  if (!candidate) return false;
  Option option = maker_.plain(block, std::move(*candidate));
  if (!option.fits(block)) return false;
  options.push_back(std::move(option));
  return true;
}

bool Searcher::try_beside(const Block& block, Experience& past, std::vector<Option>& options) const {
  const std::vector<Candidate> beside = finder_.beside(block);
  if (beside.empty() || beside.front().confidence == Confidence::doubtful) return false;
  const Candidate& best = beside.front();
  if (block.is_limit && best.likeness != Likeness::same) return false;
  Option option = maker_.plain(block, best);
  if (option.fits(block)) {
    past.list = best;
  } else if (!option.samples.values().empty() || best.confidence != Confidence::certain) {
    return false;
  }
  options.push_back(std::move(option));
  return true;
}

/// Returns whether the search can stop.
bool Searcher::try_candidate(const Block& block, Candidate candidate, std::vector<Option>& options) {
  const bool named = candidate.confidence != Confidence::doubtful;
  const bool related = named || candidate.likeness >= Likeness::contained;
  if (!named && spent_ >= budget_) return true;
  Option option = maker_.plain(block, std::move(candidate));
  const std::size_t size = option.samples.values().size();
  spent_ += 20 + size * block.claims.size();
  // The midpoint of a pair of bounds is a mean too.
  if (size == 0 || (!related && size < 3)) return false;
  // Leaving out the first sample may explain a warm statistic better than an unusual method does.
  const bool fits =
      option.fits(block) && !(block.is_warm && option.candidate.likeness < Likeness::equivalent);
  const bool raw = option.candidate.summarises == Statistic::none;
  if (!fits && related && (raw || option.candidate.distance == 0) && spent_ < budget_) {
    maker_.vary(block, option, options);
    spent_ += 4 * size * block.claims.size();
  }
  const bool settled = fits && (named || option.bits() >= k_convincing_bits);
  options.push_back(std::move(option));
  return settled;
}

}  // namespace benchaudit::stats
