#include "checks/stats/methods.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "checks/stats/rules.h"
#include "util/text.h"

namespace benchaudit::stats {
namespace {

const BuiltinRule k_convention({
    .id = "stats/convention",
    .severity = Severity::note,
    .effect = Verdict::consistent,
    .summary = "Statistics follow a less usual convention",
    .explanation =
        "The values are right by a method that a reader might not assume: a lower or upper median, "
        "nearest-rank percentiles, or samples that were left out. `{\"samples\": [10, 20], \"median\": 10}` "
        "is a lower median.",
    .remedy = "State the method in the receipt, so that its numbers are compared only with their like.",
});

struct Place {
  std::size_t block;
  std::size_t claim;
};

class MethodSettler {
 public:
  MethodSettler(Receipt& receipt, const std::vector<Block>& blocks, Bindings& bindings)
      : receipt_(receipt), blocks_(blocks), bindings_(bindings) {}

  std::vector<Stray> settle() && {
    bool unusual = false;
    for_each_fit([&](Place place) {
      unusual = unusual || match_at(place).method != 0 || match_at(place).fit != Fit::close;
    });
    if (!unusual) return {};
    std::map<std::pair<std::uint64_t, Statistic>, std::vector<Place>> like_claims;
    std::map<std::uint64_t, std::vector<Place>> like_rows;
    for_each_fit([&](Place place) {
      like_claims[{blocks_[place.block].family, stated_at(place).statistic}].push_back(place);
      like_rows[bindings_.chosen(place.block)->row_set()].push_back(place);
    });
    for (const auto& [key, places] : like_claims) settle_method(key.second, places);
    for (const auto& [key, places] : like_rows) settle_rounding(places);
    return std::move(strays_);
  }

 private:
  void for_each_fit(FunctionRef<void(Place)> visit) {
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      const Option* option = bindings_.chosen(b);
      for (std::size_t c = 0; option != nullptr && c < option->matches.size(); ++c) {
        if (option->matches[c]) visit({b, c});
      }
    }
  }

  Match& match_at(Place place) { return bindings_.chosen(place.block)->matches[place.claim]; }
  const Stated& stated_at(Place place) const { return blocks_[place.block].claims[place.claim]; }

  Match by_method(Place place, std::size_t method) {
    const Option& option = *bindings_.chosen(place.block);
    return match_by(stated_at(place), option.samples, option.scale(blocks_[place.block], stated_at(place)),
                    method);
  }

  void settle_method(Statistic statistic, const std::vector<Place>& places) {
    if (std::all_of(places.begin(), places.end(), [&](Place p) { return match_at(p).method == 0; })) return;
    // The method that fits the most claims, and of those the one that fits the most closely.
    std::size_t best = 0;
    std::pair<std::size_t, std::size_t> best_fits;
    for (std::size_t method = 0; method < method_count(statistic); ++method) {
      std::pair<std::size_t, std::size_t> fits;
      for (const Place place : places) {
        const Fit fit = by_method(place, method).fit;
        fits.first += fit != Fit::none ? 1 : 0;
        fits.second += fit == Fit::close ? 1 : 0;
      }
      if (fits > best_fits) {
        best = method;
        best_fits = fits;
      }
    }
    for (const Place place : places) {
      const Match expected = by_method(place, best);
      if (expected) {
        match_at(place) = expected;
      } else if (best_fits.first < 2 * places.size() / 3 && places.size() > 3) {
        continue;  // No method prevails, so the rows' own is one that is not known here.
      } else {
        strays_.push_back({place.block, place.claim, expected, best_fits.first});
      }
    }
    if (best != 0 && (statistic == Statistic::median || statistic == Statistic::percentile))
      note_method(places.front(), best);
  }

  void note_method(Place place, std::size_t method) {
    const Stated& stated = stated_at(place);
    const Match lower = by_method(place, 1);
    const std::string_view name = method_name(stated.statistic, method);
    const std::string message = stated.statistic == Statistic::percentile
                                    ? fmt::format("percentiles follow the `{}` method", name)
                                    : fmt::format("medians are the {} of the two middle samples",
                                                  name == "higher" || !lower ? "upper" : "lower");
    receipt_.ledger.report(k_convention, stated.value, {.message = message, .cause = message});
  }

  /// Where most statistics follow from the samples as printed, one that needs them to be rounded does not.
  void settle_rounding(const std::vector<Place>& places) {
    std::size_t sharp = 0;
    std::size_t close = 0;
    std::size_t loose = 0;
    for (const Place place : places) {
      const Match& match = match_at(place);
      sharp += match.sharp ? 1 : 0;
      ++(match.fit == Fit::close ? close : loose);
    }
    if (loose == 0 || sharp < 2 * loose || close < 4 * loose) return;
    for (const Place place : places) {
      if (match_at(place).fit == Fit::rounded_samples)
        strays_.push_back({place.block, place.claim, match_at(place), close});
    }
  }

  Receipt& receipt_;
  const std::vector<Block>& blocks_;
  Bindings& bindings_;
  std::vector<Stray> strays_;
};

std::string_view describe(Variation variation) {
  switch (variation) {
    case Variation::with_warmups:
      return "the statistics include the rows marked as warm-ups";
    case Variation::without_placeholders:
      return "the statistics leave out samples that are zero or negative";
    case Variation::without_first:
      return "the statistics leave out the first sample";
    case Variation::without_extremes:
      return "the statistics leave out the smallest and the largest sample";
    case Variation::without_outliers:
      return "the statistics leave out samples beyond 1.5 interquartile ranges";
    case Variation::rescaled:
      return "the statistics are on another scale than their samples";
    default:
      return {};
  }
}

}  // namespace

std::vector<Stray> settle_methods(Receipt& receipt, const std::vector<Block>& blocks, Bindings& bindings) {
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const Option* option = bindings.chosen(b);
    const std::string_view message =
        option != nullptr && option->fits(blocks[b]) ? describe(option->variation) : std::string_view();
    if (!message.empty())
      receipt.ledger.report(k_convention, blocks[b].first().value,
                            {.message = std::string(message), .cause = std::string(message)});
  }
  return MethodSettler(receipt, blocks, bindings).settle();
}

}  // namespace benchaudit::stats
