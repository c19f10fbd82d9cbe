#include "checks/stats/stated.h"

#include <algorithm>

#include "checks/stats/words.h"
#include "util/text.h"

namespace benchaudit::stats {
namespace {

const WordList k_fastest_words("stats.fastest");
const WordList k_slowest_words("stats.slowest");
const WordList k_method_setting_words("stats.method_settings");
const WordList k_percentile_map_words("stats.percentile_maps");

constexpr int k_deepest_inheritance = 5;

bool is_extreme(Statistic statistic) {
  return statistic == Statistic::minimum || statistic == Statistic::maximum;
}

/// "max_rss" and "total_bytes" are as often the names of quantities as statistics.
bool may_be_a_quantity(const Name& name) {
  return (is_extreme(name.statistic) || name.statistic == Statistic::sum ||
          name.statistic == Statistic::range) &&
         !name.subject.empty();
}

/// Under `medians`, even a bare "total" is a quantity, and `p99_wait_ms` is the median of each run's own.
bool can_inherit(const Name& name, const Name& lender) {
  return is_plain_or_sum(name.statistic) || may_be_a_quantity(name) ||
         (is_level(name.statistic) && !name.subject.empty() && lender.subject.empty());
}

bool names_a_statistic(const Name& name) {
  return name.statistic != Statistic::none || name.has(k_fastest_words) || name.has(k_slowest_words) ||
         name.ends_with(k_percentile_map_words);
}

class BlockFinder {
 public:
  explicit BlockFinder(const Receipt& receipt)
      : receipt_(receipt), key_hashes_(receipt.document.key_count()) {}

  std::vector<Block> find() && {
    visit(receipt_.root(), 0);
    for (Block& block : blocks_) mark_tentative(block);
    return std::move(blocks_);
  }

 private:
  void visit(Value container, std::uint64_t depth) {
    const std::size_t first_block = blocks_.size();
    if (container.is_object()) {
      for (const Value member : container) {
        if (names_a_statistic(receipt_.name(member))) add_member(member, first_block);
      }
    }
    if (blocks_.size() > first_block) describe_owner(container, depth, first_block);
    for (const Value child : container) {
      if (child.is_object() || (child.is_array() && child.at(0).is_container())) visit(child, depth + 1);
    }
  }

  void add_member(Value member, std::size_t first_block) {
    const Name& name = receipt_.name(member);
    Stated stated{.value = member, .named = member, .statistic = name.statistic, .fraction = name.fraction};
    if (member.is_object()) {
      const bool lends = name.statistic != Statistic::none && !may_be_a_quantity(name) &&
                         (name.statistic != Statistic::percentile || name.fraction >= 0.75);
      if (lends) add_inherited(member, stated, subject_hash(member), 1, first_block);
      if (name.statistic == Statistic::none && name.ends_with(k_percentile_map_words))
        add_percentiles(member, first_block);
      return;
    }
    if (!member.is_number() || inherits(member)) return;
    if (name.statistic == Statistic::none) {
      if (name.ends_with(k_percentile_map_words) || !receipt_.is_time(member)) return;
      stated.statistic = name.has(k_fastest_words) ? Statistic::minimum : Statistic::maximum;
      stated.tentative = true;
    }
    add(stated, subject_hash(member), first_block);
  }

  /// `medians: {fast: 1, slow: 2}`
  void add_inherited(Value object, Stated stated, std::uint64_t quantity, int level,
                     std::size_t first_block) {
    for (const Value child : object) {
      const Name& name = receipt_.name(child);
      if (!can_inherit(name, receipt_.name(stated.named)) || name.has(k_interval_words)) continue;
      const std::uint64_t below = name.subject.empty() && name.statistic == Statistic::none &&
                                          child.is_number() && name.unit == Unit{}
                                      ? quantity
                                      : combine(quantity, child.key_id());
      if (child.is_number()) {
        stated.value = child;
        add(stated, below, first_block);
      } else if (child.is_object() && level < k_deepest_inheritance) {
        add_inherited(child, stated, below, level + 1, first_block);
      }
    }
  }

  /// `percentiles: {"50": 1, "99.9": 2}` or, by fractions, `{"0.5": 1}`
  void add_percentiles(Value object, std::size_t first_block) {
    const auto level = [](Value child) {
      const std::string_view key = child.key();
      return parse_number(key.ends_with('%') ? key.substr(0, key.size() - 1) : key).value_or(-1);
    };
    double highest = 0;
    for (const Value child : object) highest = std::max(highest, level(child));
    for (const Value child : object) {
      const double fraction = level(child) / (highest > 1 ? 100 : 1);
      if (!child.is_number() || fraction < 0 || fraction > 1) continue;
      add({.value = child,
           .named = child,
           .statistic = fraction == 0.5 ? Statistic::median : Statistic::percentile,
           .fraction = fraction},
          subject_hash(object), first_block, object.parent());
    }
  }

  bool inherits(Value value) const {
    const Name& own = receipt_.name(value);
    if (own.subject.empty() && !is_plain_or_sum(own.statistic)) return false;
    for (int level = 0; level < k_deepest_inheritance && value.parent().is_object(); ++level) {
      value = value.parent();
      const Name& name = receipt_.name(value);
      if (name.statistic != Statistic::none && !may_be_a_quantity(name) && can_inherit(own, name))
        return true;
    }
    return false;
  }

  std::uint64_t subject_hash(Value member) {
    std::uint64_t& hash = key_hashes_[member.key_id()];
    if (hash != 0) return hash;
    hash = 1;
    for (const std::string& word : receipt_.name(member).subject) {
      const Name& meaning = receipt_.name(word);
      if (!meaning.is(k_fastest_words) && !meaning.is(k_slowest_words) && !meaning.is(k_percentile_map_words))
        hash += stable_hash(word);
    }
    return hash;
  }

  void add(Stated stated, std::uint64_t quantity, std::size_t first_block, Value owner = {}) {
    constexpr std::size_t k_look_back = 64;
    if (receipt_.name(stated.named).ends_with(k_method_setting_words)) return;
    stated.unit = receipt_.unit(stated.value);
    stated.adds_counts = stated.statistic == Statistic::sum && stated.value.is_integer() &&
                         stated.unit == Unit{} && !receipt_.is_time(stated.value);
    const bool relative = stated.statistic == Statistic::cv || stated.statistic == Statistic::variance;
    const Dimension dimension = relative ? Dimension::none : stated.unit.dimension;
    const std::size_t oldest = std::max(first_block, blocks_.size() - std::min(blocks_.size(), k_look_back));
    for (std::size_t i = blocks_.size(); i-- > oldest;) {
      Block& block = blocks_[i];
      if (block.quantity != quantity) continue;
      if (dimension != block.unit.dimension && dimension != Dimension::none &&
          block.unit.dimension != Dimension::none)
        continue;
      if (block.unit.dimension == Dimension::none && !relative) block.unit = stated.unit;
      block.claims.push_back(stated);
      return;
    }
    Block& block = blocks_.emplace_back(Block{.owner = owner ? owner : stated.named.parent(),
                                              .unit = relative ? Unit{} : stated.unit,
                                              .quantity = quantity});
    // Like rows have like blocks, so the one before shows how much room this one needs.
    if (blocks_.size() > 1)
      block.claims.reserve(std::min<std::size_t>(blocks_[blocks_.size() - 2].claims.size(), 8));
    block.claims.push_back(stated);
  }

  void describe_owner(Value owner, std::uint64_t depth, std::size_t first_block) {
    constexpr std::size_t k_keys_compared = 24;
    std::uint64_t shape = depth;
    for (std::size_t i = 0; i < std::min(owner.size(), k_keys_compared); ++i)
      shape = combine(shape, owner.at(i).key_id());
    const bool among_limits = receipt_.name(owner).ends_with(k_limit_words) ||
                              (owner.parent().is_object() && receipt_.name(owner.parent()).is(k_limit_words));
    for (std::size_t i = first_block; i < blocks_.size(); ++i) {
      Block& block = blocks_[i];
      block.family = combine(combine(shape, block.first().named.key_id()), block.first().value.key_id());
      block.is_warm = receipt_.name(block.first().named).has(k_after_warmup_words);
      block.is_limit = among_limits || receipt_.name(block.first().named).has(k_limit_words);
    }
  }

  void mark_tentative(Block& block) const {
    const bool has_centre = std::any_of(block.claims.begin(), block.claims.end(),
                                        [](const Stated& s) { return is_level(s.statistic); });
    const bool has_both_ends =
        block.find(Statistic::minimum) != nullptr && block.find(Statistic::maximum) != nullptr;
    // Without a median or a high percentile beside them, "q1" and "p10" are as often queries and process
    // counts.
    const bool has_anchor =
        has_both_ends || std::any_of(block.claims.begin(), block.claims.end(), [](const Stated& s) {
          return s.statistic == Statistic::median || s.statistic == Statistic::iqr || s.fraction >= 0.9;
        });
    for (Stated& stated : block.claims) {
      const Name& name = receipt_.name(stated.named);
      const bool plain_sum = std::find(name.words.begin(), name.words.end(), "sum") != name.words.end();
      if ((stated.statistic == Statistic::sum && !plain_sum) || stated.statistic == Statistic::range ||
          (stated.statistic == Statistic::variance && stated.unit.dimension == Dimension::percent) ||
          (is_extreme(stated.statistic) && !has_centre && !has_both_ends && name.words.size() > 1) ||
          (stated.statistic == Statistic::percentile && !has_anchor)) {
        stated.tentative = true;
      }
    }
  }

  const Receipt& receipt_;
  std::vector<Block> blocks_;
  std::vector<std::uint64_t> key_hashes_;
};

}  // namespace

const Stated* Block::find(Statistic statistic) const {
  const auto found =
      std::find_if(claims.begin(), claims.end(), [&](const Stated& s) { return s.statistic == statistic; });
  return found != claims.end() ? &*found : nullptr;
}

std::vector<Block> find_blocks(const Receipt& receipt) {
  return BlockFinder(receipt).find();
}

}  // namespace benchaudit::stats
