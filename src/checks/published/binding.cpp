#include "checks/published/binding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>

namespace benchaudit::published {
namespace {

using relations::Fit;

/// Of a long line, this many numbers nominate the readings that are then tried on all.
constexpr std::size_t k_nominating_numbers = 12;
constexpr std::size_t k_most_readings = 6;
/// The judge's bits allow for so many readings. Each doubling beyond costs one.
constexpr float k_readings_of_a_name = 2, k_readings_of_a_hint = 64;
constexpr float k_scales_that_units_leave = 4;
/// A number is not in another place by chance if it has these bits more than it takes to pick that place.
constexpr float k_bits_beyond_chance = 4;

/// Whether the number is beside the value, under the same key, or, if it has the digits to tell, anywhere in the
/// file. Then it is likelier that the words have led to the wrong value than that the page is wrong.
bool is_in_file(const Number& number, const Evidence& bound, const Scale& scale) {
  const Catalogue& file = *bound.match->file;
  const Digits digits(number);
  if (!digits.fit_any(file.phases)) return false;
  const float needed = std::log2(static_cast<float>(file.phases.size()));
  return std::ranges::any_of(file.model.numbers.all(), [&](const Place* place) {
    const bool has_same_key = place->key == bound.place->key;
    return std::ranges::any_of(place->cells, [&](Value value) {
      if (!value.is_number() || !digits.fit(phase_of(value.number()))) return false;
      const Evidence other{bound.match, place, value, file.interval(*place, value)};
      Agreement found = compare(number, other, all_scales().front()).agreement;
      if (!found.holds) found = compare(number, other, scale).agreement;
      const float bits = has_same_key ? std::log2(static_cast<float>(place->cells.size())) + 1 : needed;
      return found.holds && (value.parent() == bound.value.parent() || found.bits >= bits);
    });
  });
}

class LineBinder {
 public:
  LineBinder(const Table& table, const Layout& layout, const Line& line, const std::vector<Field>& fields, const Sources& sources, Way way, Anchor anchor, const Settings& settings)
      : table_(table), layout_(layout), line_(line), fields_(fields), sources_(sources), way_(way), anchor_(anchor), settings_(settings), candidates_(line.numbers.size()) {
    for (const Field& field : fields) {
      shared_words_.push_back(way == Way::key ? 0 : words_of_key(field));
      for (std::size_t subject = 0; subject < candidates_.size(); ++subject) candidates_[subject] += field.by_subject[subject].size();
    }
    nominate();
  }

  std::optional<Binding> bind(std::size_t subject) {
    std::optional<Binding> best;
    int rival_holds = -1;
    for (Reading& reading : readings_) {
      Reading::Outcome outcome = reading.outcome(subject);
      if (outcome.evidence == nullptr) continue;
      if (outcome.comparison.agreement.holds) rival_holds = std::max(rival_holds, outcome.support.holds);
      const Agreement& own = outcome.comparison.agreement;
      const bool supports_itself = sources_.are_earlier && own.holds && outcome.support.holds > 0 && !stands(reading, outcome, subject);
      if (supports_itself) outcome.support = outcome.support + relations::Support{1, 0, own.bits};
      const bool needs_row = !stands(reading, outcome, subject);
      if (needs_row && !is_likely_field(reading, outcome)) continue;
      Binding found{*outcome.evidence, outcome.comparison, outcome.support, anchor_, outcome.evidence->match->is_exact()};
      found.missing_elsewhere = reading.least_missing_without(subject);
      found.has_choices = outcome.choices > 1;
      found.spells_key = spells_key(*outcome.evidence, subject);
      found.needs_row = needs_row;
      found.supports_itself = supports_itself;
      found.subject = subject;
      found.way = way_;
      found.field = reading.field.id;
      found.estimator = reading.field.estimator;
      found.scale = reading.scale;
      // The mean and the median may both fit all other numbers. Then either will do for this one.
      const auto merit = [](const Binding& binding) { return std::tuple(!binding.needs_row, binding.support.holds, binding.holds(), binding.support.bits); };
      if (!best || merit(found) > merit(*best)) best = std::move(found);
    }
    if (!best || best->holds()) return best;
    // A reading with too few digits to bind still clears the number, if it fits the others as well.
    if (rival_holds >= best->support.holds && anchor_ != Anchor::linked) return std::nullopt;
    const bool is_firm = way_ != Way::key && best->is_exact && (best->support.breaks == 0 || is_its_key(best->evidence));
    if (!is_firm && anchor_ != Anchor::linked && is_in_file(number(subject), best->evidence, best->scale)) return std::nullopt;
    best->is_elsewhere = is_elsewhere(subject, best->evidence);
    return best;
  }

 private:
  const Number& number(std::size_t subject) const { return table_.numbers[*line_.numbers[subject]]; }
  static const Evidence& example_of(const Field& field) {
    return std::find_if(field.by_subject.begin(), field.by_subject.end(), [](const auto& found) { return !found.empty(); })->front();
  }

  int words_of_key(const Field& field) const {
    const Evidence& example = example_of(field);
    const bool names_statistic = way_ == Way::statistic && line_.estimator.statistic == field.estimator.statistic;
    return captions_.name.in(*example.match->file, example.match->file->keys_of(*example.place)) + (names_statistic ? 1 : 0);
  }

  /// Whether the words of the line's name are those of the key, no more and no fewer.
  bool is_its_key(const Evidence& evidence) const {
    const Catalogue& file = *evidence.match->file;
    const std::vector<TagId>& keys = file.keys_of(*evidence.place);
    if (way_ != Way::row || keys.empty()) return false;
    const Wording& key = file.tags[keys.front()].wording;
    const model::Overlap shared = model::overlap(line_.name, key);
    return shared.mine != 0 && ((key.telling | key.light) & ~shared.theirs) == 0 && captions_.name.in(file, keys) == std::popcount(line_.name.telling);
  }

    bool spells_key(const Evidence& evidence, std::size_t subject) const {
    const Catalogue& file = *evidence.match->file;
    const std::vector<TagId>& keys = file.keys_of(*evidence.place);
    if (way_ != Way::key || keys.empty() || evidence.match->missing > 0) return false;
    const Wording& key = file.tags[keys.front()].wording;
    return (key.telling & ~model::overlap(line_.name, key).theirs & ~model::overlap(layout_.subjects[subject].wording, key).theirs) == 0;
  }

  /// Whether the header and the other numbers leave no doubt of the field, though they have too few digits to
  /// show that this is the right run.
  bool is_likely_field(const Reading& reading, const Reading::Outcome& outcome) const {
    return outcome.choices == 1 && outcome.support.holds > 0 && outcome.support.breaks == 0 && (reading.scale.is_plain || reading.scale.step == 1) && is_its_key(*outcome.evidence);
  }

  bool may_be(const Field& field) const {
    const Estimator& named = line_.estimator;
    const Statistic own = field.estimator.statistic;
    if (own == named.statistic) return field.estimator.fraction == named.fraction;
    // "Max RSS" may be the median of a field of that name.
    const bool is_usual = own == Statistic::mean || own == Statistic::median || own == Statistic::sum;
    return own == Statistic::none || (is_usual && !is_level(named.statistic));
  }

  /// By scale, the bits with which the field has the numbers of those subjects.
  std::vector<float> bits_for(const Field& field, const std::vector<std::pair<std::size_t, Digits>>& subjects) const {
    std::vector<float> bits(way_ == Way::key ? 1 : all_scales().size());
    std::vector<float> best;
    for (const auto& [subject, digits] : subjects) {
      best.clear();
      for (const Evidence& evidence : field.by_subject[subject]) {
        if (!digits.fit(evidence.phase)) continue;
        best.resize(bits.size());
        for (std::size_t scale = 0; scale < bits.size(); ++scale)
          best[scale] = std::max(best[scale], bits_of_agreement(number(subject), evidence, all_scales()[scale]));
      }
      for (std::size_t scale = 0; scale < best.size(); ++scale) bits[scale] += best[scale];
    }
    return bits;
  }

    Fit best_fit(int shared_words) const {
    return anchor_ == Anchor::linked || (anchor_ <= Anchor::nearby && shared_words > 0) ? Fit::plausible : Fit::hinted;
  }

  /// Whether a reading with those bits is worth following.
  bool could_bind(float bits, int shared_words) const {
    return relations::standing_of(best_fit(shared_words), {1, 0, bits}, settings_) != nullptr;
  }

  void nominate() {
    std::vector<std::pair<std::size_t, Digits>> subjects;
    const std::size_t stride = line_.numbers.size() / k_nominating_numbers + 1;
    for (std::size_t subject = 0, seen = 0; subject < line_.numbers.size(); ++subject) {
      if (line_.numbers[subject] && candidates_[subject] > 0 && seen++ % stride == 0) subjects.emplace_back(subject, number(subject));
    }
    std::vector<std::tuple<float, std::size_t, std::size_t>> ranked;
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      const Field& field = fields_[i];
      if (!may_be(field)) continue;
      std::pair<float, std::size_t> best(0, 0);
      const std::vector<float> by_scale = bits_for(field, subjects);
      for (std::size_t scale = 0; scale < by_scale.size(); ++scale) {
        // The plain scale allows several factors, so one that the numbers settle is preferred.
        const float bits = by_scale[scale];
        if (bits > best.first || (bits > 0 && bits == best.first && best.second == 0)) best = {bits, scale};
      }
      if (could_bind(best.first, way_ == Way::key ? 1 : shared_words_[i])) ranked.emplace_back(-best.first - static_cast<float>(shared_words_[i]), i, best.second);
      if (way_ == Way::key ? anchor_ <= Anchor::cited : is_its_key(example_of(field))) readings_.emplace_back(table_, line_, captions_, field, all_scales().front());
    }
    std::sort(ranked.begin(), ranked.end());
    ranked.resize(std::min(ranked.size(), k_most_readings));
    for (const auto& [merit, field, scale] : ranked) readings_.emplace_back(table_, line_, captions_, fields_[field], all_scales()[scale]);
  }

  /// Whether the header and the label leave one value, whatever the other numbers are.
  bool is_named(const Reading& reading, const Reading::Outcome& outcome, std::size_t subject) const {
    const Evidence& evidence = *outcome.evidence;
    const bool others_hold = outcome.support.holds > outcome.support.breaks && outcome.support.bits >= k_bits_beyond_chance;
    const bool names_field = way_ == Way::key ? anchor_ == Anchor::linked || others_hold : is_its_key(evidence) && reading.scale.is_plain;
    if (anchor_ == Anchor::linked) return names_field && outcome.choices == 1;
    // A row "5" may be any setting or count that happens to be 5.
    const Wording& label = layout_.subjects[subject].wording;
    const bool names_row = reading.field.by_subject[subject].size() == 1 && evidence.match->is_exact() &&
                           (others_hold || (label.telling & ~label.numbers) != 0);
    return anchor_ == Anchor::cited && names_field && names_row;
  }

  bool stands(const Reading& reading, const Reading::Outcome& outcome, std::size_t subject) const {
    const auto binds = [&](Fit fit, float readings, float allowed) {
      relations::Support support = outcome.support;
      support.bits = std::max(0.0F, support.bits - std::max(0.0F, std::log2(readings * sources_.chosen_from / allowed)));
      return relations::standing_of(fit, support, settings_) != nullptr;
    };
    if (is_named(reading, outcome, subject)) return binds(Fit::likely, 1, 1);
    const int of_key = shared_words_[static_cast<std::size_t>(&reading.field - fields_.data())];
    const auto rivals = std::ranges::count_if(shared_words_, [&](int other) { return other >= of_key; });
    const int shared = way_ == Way::key ? captions_.name.in(*outcome.evidence->match) : of_key;
    const float scales = reading.scale.step == 1 ? k_scales_that_units_leave : static_cast<float>(all_scales().size());
    const float readings = static_cast<float>(reading.field.by_subject[subject].size()) * static_cast<float>(rivals) * scales;
    // Had the reading been free to leave most of the line out, some row would have fitted.
    const bool covers_line = anchor_ == Anchor::linked || 2 * (outcome.support.holds + 1) > std::ranges::count_if(line_.numbers, [](const auto& number) { return number.has_value(); });
    return (best_fit(shared) == Fit::plausible && covers_line && binds(Fit::plausible, readings, k_readings_of_a_name)) ||
           binds(Fit::hinted, static_cast<float>(candidates_[subject]), k_readings_of_a_hint);
  }

  /// The number's own value only ever excuses it: a table may take one row from another run.
  bool is_elsewhere(std::size_t subject, const Evidence& bound) const {
    const float needed = k_bits_beyond_chance + std::log2(static_cast<float>(candidates_[subject]));
    return std::any_of(fields_.begin(), fields_.end(), [&](const Field& field) {
      return std::any_of(field.by_subject[subject].begin(), field.by_subject[subject].end(), [&](const Evidence& other) {
        // The neighbouring field of its own row is a slip in copying.
        if (other.match == bound.match) return false;
        const float rows = k_bits_beyond_chance + std::log2(static_cast<float>(field.by_subject[subject].size()));
        const Agreement found = compare(number(subject), other, all_scales().front()).agreement;
        return found.holds && found.bits >= (other.place->key == bound.place->key ? rows : needed);
      });
    });
  }

  const Table& table_;
  const Layout& layout_;
  const Line& line_;
  Captions captions_{WordCounter(line_.name), WordCounter(table_.context)};
  const std::vector<Field>& fields_;
  const Sources& sources_;
  Way way_;
  Anchor anchor_;
  const Settings& settings_;
  std::vector<int> shared_words_;        ///< By field, with the line's name.
  std::vector<std::size_t> candidates_;  ///< By subject, its values in all fields.
  std::deque<Reading> readings_;
};

/// Labels that are reworded may have led to the wrong row. Its other numbers show that they have not; where
/// it has none, the other rows show that the wording can be followed.
void drop_doubtful_rows(const Layout& layout, const Bindings& known, Bindings& found) {
  constexpr int k_rows_that_vouch = 2;
  const Bindings all = found;
  for (std::size_t subject = 0; subject < layout.subjects.size(); ++subject) {
    std::vector<std::size_t> bound;
    int numbers = 0;
    int explained_otherwise = 0;
    for (const Line& line : layout.lines) {
      numbers += line.numbers[subject] ? 1 : 0;
      explained_otherwise += line.numbers[subject] && is_settled(known[*line.numbers[subject]]) ? 1 : 0;
      if (line.numbers[subject] && all[*line.numbers[subject]]) bound.push_back(*line.numbers[subject]);
    }
    for (const std::size_t number : bound) {
      const Binding& own = *all[number];
      const auto vouches = [&](std::size_t mate) { // Where a subject names a field, it is the key that is in doubt.
        if (own.way == Way::key && all[mate]->evidence.match->spelling != own.evidence.match->spelling && !(own.spells_key && all[mate]->spells_key)) return false;
        if (own.needs_row && (all[mate]->needs_row || all[mate]->evidence.match != own.evidence.match)) return false;
        return mate != number && all[mate]->holds() && all[mate]->comparison.agreement.bits >= k_bits_beyond_chance; };
      const auto doubts = [&](std::size_t mate) { return mate != number && !all[mate]->holds(); };
      const bool is_followed = (own.way != Way::key || numbers == 1) && own.support.holds >= k_rows_that_vouch && own.support.breaks == 0 && own.evidence.match->missing <= own.missing_elsewhere && std::none_of(bound.begin(), bound.end(), doubts);
      const bool is_plain = own.is_exact && (own.way != Way::key || numbers == 1);
      if ((own.needs_row || explained_otherwise >= k_rows_that_vouch || (!is_plain && !is_followed)) && own.anchor != Anchor::linked && std::none_of(bound.begin(), bound.end(), vouches)) found[number].reset();
    }
  }
}

void add_fitting_files(const std::vector<Field>& fields, Way way, Sources& fitting) {
  const auto is_named = [&](const std::vector<Evidence>& found) { return !found.empty() && found.front().match->missing <= (way == Way::key ? 0 : 1); };
  for (const Field& field : fields) {
    if (2 * std::ranges::count_if(field.by_subject, is_named) < std::ssize(field.by_subject)) continue;
    fitting.has_raw_rows = fitting.has_raw_rows || way == Way::statistic;
    for (const std::vector<Evidence>& found : field.by_subject) {
      for (const Evidence& evidence : found) {
        if (std::ranges::count(fitting.files, evidence.match->file) == 0) fitting.files.push_back(evidence.match->file);
      }
    }
  }
}

}  // namespace

bool is_settled(const std::optional<Binding>& binding) {
  return binding && (binding->holds() || binding->outdated);
}

bool is_wrong(const std::optional<Binding>& binding) {
  return binding && !is_settled(binding);
}

bool is_mostly_bound(const Bindings& bindings) {
  return 2 * std::count(bindings.begin(), bindings.end(), std::nullopt) < std::ssize(bindings);
}

Sources bind_table(const Table& table, const Sources& sources, Anchor anchor, const Settings& settings, Budget& budget, Bindings& bindings) {
  Sources fitting{.selector = sources.selector};
  for (const Way way : {Way::row, Way::key, Way::statistic}) {
    for (std::size_t index = 0; index < table.layouts.size(); ++index) {
      const Layout& layout = table.layouts[index];
      const auto is_open = [&](const Line& line) {
        return std::any_of(line.numbers.begin(), line.numbers.end(), [&](const auto& number) { return number && !(bindings[*number] && bindings[*number]->holds()); });
      };
      if (way == Way::statistic && (!sources.tries_statistics || (is_mostly_bound(bindings) && anchor > Anchor::cited))) continue;
      if ((layout.subjects.size() < 2 && anchor > Anchor::cited) || std::none_of(layout.lines.begin(), layout.lines.end(), is_open)) continue;
      const std::vector<Field> fields = fields_for(layout, way, sources, budget);
      if (fields.empty()) continue;
      add_fitting_files(fields, way, fitting);
      Bindings found(bindings.size());
      for (const Line& line : layout.lines) {
        LineBinder binder(table, layout, line, fields, sources, way, anchor, settings);
        for (std::size_t subject = 0; subject < line.numbers.size(); ++subject) {
          if (line.numbers[subject]) found[*line.numbers[subject]] = binder.bind(subject);
        }
      }
      drop_doubtful_rows(layout, bindings, found);
      for (std::size_t number = 0; number < found.size(); ++number) {
        std::optional<Binding>& known = bindings[number];
        if (!found[number] || (known && known->holds())) continue;
        found[number]->layout = index;
        const bool is_elsewhere = found[number]->is_elsewhere || (known && known->is_elsewhere);
        if (!known || found[number]->holds() || found[number]->support.holds > known->support.holds) known = std::move(found[number]);
        known->is_elsewhere = is_elsewhere;
      }
    }
  }
  return fitting;
}

}  // namespace benchaudit::published
