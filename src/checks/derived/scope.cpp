#include "checks/derived/scope.h"

#include <algorithm>

#include "checks/derived/words.h"
#include "util/text.h"

namespace benchaudit::derived {
namespace {

constexpr std::size_t k_most_leaves = 96;
constexpr std::size_t k_most_fields = 128;
constexpr std::uint8_t k_highest_level = 3;

bool are_synonyms(const Name& a, const Name& b) {
  const auto both = [&](const WordList& list) { return a.is(list) && b.is(list); };
  return both(k_good_words) || both(k_bad_words) || both(k_token_words) || both(k_request_words) ||
         both(k_frame_words) || both(k_baseline_words);
}

/// A word that only says what kind of value the claim is.
bool names_role(const Name& word) {
  return word.is(k_speedup_words) || word.is(k_ratio_words) || word.is(k_change_words) ||
         word.is(k_share_words) || word.is(k_per_words) || word.is(k_versus_words) ||
         word.is(k_ratio_hints) || word.is(k_idle_words) || word.is(k_paired_words);
}

Dimension implied_dimension(const Name& word) {
  if (word.is(k_time_words)) return Dimension::time;
  if (word.is(k_throughput_words)) return Dimension::rate;
  return word.is(k_memory_words) ? Dimension::size : Dimension::none;
}

}  // namespace

Value Route::from(Value owner) const {
  for (int i = 0; i < up; ++i) owner = owner.parent();
  for (std::size_t i = 0; i < depth; ++i) {
    if (owner.size() > 8 * k_most_fields) return {};
    owner = owner.member(keys[i]);
  }
  return owner;
}

std::string Route::label(const Document& document) const {
  std::string text;
  for (std::size_t i = 0; i < depth; ++i) text.append(i > 0 ? "." : "").append(document.key(keys[i]));
  return text;
}

bool are_peers(Value a, Value b) {
  if (!a.is_object() || !b.is_object() || b.size() > k_most_fields) return false;
  const std::size_t compared = std::min<std::size_t>(a.size(), 8);
  std::size_t shared = 0;
  for (std::size_t i = 0; i < compared; ++i) shared += b.member(a.at(i).key_id()) ? 1 : 0;
  return shared > 0 && 2 * shared >= std::min(compared, b.size());
}

Scope::Scope(const Receipt& receipt, const Claim& claim) : receipt(receipt), claim(claim) {
  // The operands of a rate or a share lie beside it or in the settings above it. Arms can be whole objects.
  const std::size_t deepest = compares(claim.role) ? Route::k_deepest : 2;
  Value skipped = claim.named;
  Leaf start;
  for (Value level = claim.owner(); level && start.route.up <= k_highest_level; level = level.parent()) {
    if (level.is_object()) collect(level, skipped, start, deepest);
    skipped = level;
    ++start.route.up;
  }
  read_topics(receipt.name(claim.named));
  if (claim.value != claim.named) read_topics(receipt.name(claim.value));
  const Name& name = receipt.name(claim.named);
  unit = name.unit;
  counts_frames = topics_.size() == 1 && name.has(k_frame_words);
  counts_requests = name.has(k_request_words);
  const bool has_rival = std::any_of(leaves.begin(), leaves.end(), [](const Leaf& leaf) {
    return leaf.route.up == 0 && leaf.role == Role::speedup;
  });
  // Lists of one length need not be in one order.
  is_vague = claim.named.is_array();
  is_vague |= topics_.empty() && ((claim.role == Role::ratio && has_rival) || name.has(k_vague_words));
}

void Scope::collect(Value object, Value skipped, const Leaf& above, std::size_t deepest) {
  for (std::size_t i = 0; i < std::min(object.size(), k_most_fields) && leaves.size() < k_most_leaves; ++i) {
    const Value field = object.at(i);
    const bool is_list = field.is_array() && field.size() > 1 && field.at(0).is_number();
    if (field == skipped || !(field.is_number() || field.is_object() || is_list)) continue;
    const Name& name = receipt.name(field);
    if (is_scatter(name.statistic)) continue;
    if (field.is_object() &&
        (above.route.depth + 1U >= deepest || (above.route.up > 0 && are_peers(skipped, field))))
      continue;
    Leaf leaf = above;
    leaf.route.keys[leaf.route.depth++] = field.key_id();
    add_words(leaf, name);
    if (field.is_object()) {
      collect(field, {}, leaf, deepest);
      continue;
    }
    leaf.value = claim.counterpart(field);
    if (!leaf.value) continue;
    leaf.role = role_of(name);
    leaf.unit = receipt.unit(field);
    leaf.has_scale = leaf.unit.dimension != Dimension::none;
    if (!leaf.has_scale && leaf.role == Role::rate) leaf.unit.dimension = Dimension::rate;
    if (!leaf.has_scale && receipt.is_time(field)) leaf.unit.dimension = Dimension::time;
    leaves.push_back(leaf);
  }
}

void Scope::add_words(Leaf& leaf, const Name& name) {
  for (const std::string& word : name.subject) {
    const std::size_t index = intern(word);
    // The subject keeps a statistic that is in the plural, as in "medians".
    const Name* meaning = index < words_.size() ? words_[index].second : nullptr;
    if (meaning != nullptr &&
        (meaning->statistic == Statistic::median || meaning->statistic == Statistic::mean)) {
      leaf.statistic = meaning->statistic;
      leaf.fraction = meaning->fraction;
    } else {
      leaf.words.set(index);
    }
  }
  if (name.statistic == Statistic::sum) {
    leaf.words.set(intern("total"));
  } else if (name.statistic != Statistic::none) {
    leaf.statistic = name.statistic;
    leaf.fraction = name.fraction;
  }
}

/// Words beyond the capacity share the last place, which belongs to no class.
std::size_t Scope::intern(std::string_view word) {
  const auto known =
      std::find_if(words_.begin(), words_.end(), [&](const auto& w) { return w.first == word; });
  const auto index = static_cast<std::size_t>(known - words_.begin());
  if (known != words_.end() || index + 1 == named.size()) return index;
  const Name& meaning = receipt.name(word);
  words_.emplace_back(word, &meaning);
  baseline[index] = meaning.is(k_baseline_words);
  candidate[index] = meaning.is(k_candidate_words);
  whole[index] = meaning.is(k_whole_words);
  elapsed[index] = meaning.is(k_elapsed_words);
  idle[index] = meaning.is(k_idle_words) || meaning.is(k_per_words) || meaning.is(k_time_words) ||
                meaning.is(k_throughput_words);
  return index;
}

void Scope::read_topics(const Name& name) {
  if (!is_plain_or_sum(name.statistic)) {
    statistic = name.statistic;
    fraction = name.fraction;
  }
  is_summary =
      is_summary || statistic != Statistic::none || (name.has(k_paired_words) && !claim.named.is_array());
  bool after_versus = false;
  const auto add_topic = [&](std::string_view word) {
    const Name& meaning = receipt.name(word);
    after_versus = after_versus || meaning.is(k_versus_words);
    if (names_role(meaning)) return;
    Topic topic{.names_rival = after_versus, .dimension = implied_dimension(meaning)};
    for (std::size_t i = 0; i < words_.size(); ++i)
      topic.matches[i] = same_stem(word, words_[i].first) || are_synonyms(meaning, *words_[i].second);
    named |= topic.matches;
    topics_.push_back(topic);
  };
  for (const std::string& word : name.subject) add_topic(word);
  if (name.statistic == Statistic::sum) add_topic("total");
}

int Scope::unexplained(const Words& words, Dimension dimension, bool rival_known) const {
  return static_cast<int>(std::count_if(topics_.begin(), topics_.end(), [&](const Topic& topic) {
    return (topic.matches & words).none() && !(rival_known && topic.names_rival) &&
           (topic.dimension == Dimension::none || topic.dimension != dimension);
  }));
}

}  // namespace benchaudit::derived
