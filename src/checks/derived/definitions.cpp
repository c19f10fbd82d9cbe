// Values that have one usual definition: totals, means of totals, units, efficiencies and confusion metrics.
#include <algorithm>
#include <array>

#include "checks/derived/parts.h"
#include "model/words.h"
#include "util/text.h"

namespace benchaudit::derived {
namespace {

using namespace relations;

const BuiltinRule k_total({
    .id = "derived/total",
    .summary = "A total is not the sum of the parts beside it",
    .explanation =
        R"(A total time or size may cover more than the parts that are listed, so only like values can show that it is their
sum. If they do, `{"load_ms": 12.5, "run_ms": 30.0, "save_ms": 4.0, "total_ms": 56.5}` is reported, since the parts add
up to 46.5. A total of two known parts, such as input and output tokens, is also reported alone.)",
    .remedy = "Recompute the total, or list the part that is missing.",
});

const BuiltinRule k_mean({
    .id = "derived/mean",
    .summary = "A mean is not the total beside it over the count",
    .explanation =
        R"(Without samples, a mean is recomputed from the like-named total and a count that the keys or like values single out.
`{"count": 40, "total_ms": 100.0, "mean_ms": 3.50}` is wrong, since 100 / 40 is 2.5. A key such as `bytes_per_edge`
names its total and its count itself.)",
    .remedy = "Compute the mean, the total and the count from the same samples.",
});

const BuiltinRule k_unit({
    .id = "derived/unit",
    .summary = "One quantity is stated in two units, and the two differ",
    .explanation =
        R"(Sibling keys that differ only in their unit must state the same quantity. `{"elapsed_s": 1.5, "elapsed_ms": 1650.0}`
is wrong. Sizes in kb, mb and gb may be decimal or binary. A whole number of seconds may be the time that was asked
for, and is checked only where like values agree.)",
    .remedy = "Derive one value from the other, or give the two quantities different names.",
});

const BuiltinRule k_efficiency({
    .id = "derived/efficiency",
    .summary = "A parallel efficiency is not the speedup over the number of workers",
    .explanation =
        R"(The efficiency may be a fraction or in percent, and relative to the workers of the first row.
`{"threads": 8, "speedup": 6.00, "efficiency": 0.95}` is wrong, since 6 / 8 is 0.75.)",
    .remedy = "Compute the efficiency from the speedup that the receipt records.",
});

const BuiltinRule k_confusion({
    .id = "derived/confusion",
    .summary = "A precision, recall, accuracy or F1 does not follow from its counts",
    .explanation =
        R"(These are recomputed, as fractions or in percent, from the true and false positives and negatives beside them.
`{"tp": 6, "fp": 2, "fn": 4, "recall": 0.75}` is wrong, since 6 / (6 + 4) is 0.6. An average over classes is another
number, so this is a warning unless like values confirm it.)",
    .remedy = "Compute the value from the counts beside it, or call it a macro average.",
});

const WordList k_efficiency_keys("derived.efficiency");
const WordList k_true_positives("derived.true_positives");
const WordList k_false_positives("derived.false_positives");
const WordList k_false_negatives("derived.false_negatives");
const WordList k_true_negatives("derived.true_negatives");
const WordList k_precision_keys("derived.precision");
const WordList k_recall_keys("derived.recall");
const WordList k_f1_keys("derived.f1");
const WordList k_accuracy_keys("derived.accuracy");

constexpr std::size_t k_most_summands = 24;

struct Definition {
  const WordList* claim;
  std::string_view formula;
  std::vector<const WordList*> operands;
  Fit fit = Fit::likely;
};

void propose_confusion(Search& search, const Place& claim) {
  static const std::array<Definition, 5> k_definitions{{
      {&k_precision_keys, "aab+/", {&k_true_positives, &k_false_positives}},
      {&k_recall_keys, "aab+/", {&k_true_positives, &k_false_negatives}},
      {&k_f1_keys, "2a*2a*b+c+/", {&k_true_positives, &k_false_positives, &k_false_negatives}},
      {&k_accuracy_keys,
       "ab+ab+c+d+/",
       {&k_true_positives, &k_true_negatives, &k_false_positives, &k_false_negatives}},
      // The mean F1 of many questions is not that of their mean precision and recall.
      {&k_f1_keys, "2a*b*ab+/", {&k_precision_keys, &k_recall_keys}, Fit::plausible},
  }};
  // `entity_f1` is of `entity_precision` and `entity_recall`.
  const std::vector<std::string>& own = claim.title().words;
  const auto is_called = [&](const Name& name, const WordList& list) {
    return name.is(list) || (own.size() > 1 && name.words.size() == own.size() &&
                             std::equal(own.begin(), own.end() - 1, name.words.begin()) &&
                             claim.model->names.of(name.words.back()).is(list));
  };
  for (const Definition& definition : k_definitions) {
    if (!is_called(claim.title(), *definition.claim)) continue;
    const bool is_plain = claim.title().is(*definition.claim);
    Relation relation{.rule = &k_confusion,
                      .fit = is_plain ? definition.fit : Fit::plausible,
                      .formula = std::string(definition.formula)};
    for (const WordList* key : definition.operands) {
      if (const Place* operand = declared_near(claim, [&](const Place& field) {
            return is_called(*field.name, *key) && field.name->is(*key) == is_plain &&
                   field.lies_within(*claim.parent);
          }))
        relation.operands.push_back({operand});
    }
    if (relation.operands.size() == definition.operands.size())
      propose_scaled(search, claim, std::move(relation), scales_of_a_fraction(claim));
  }
}

void propose_efficiency(Search& search, const Place& claim) {
  const Place* speedup = claim.title().has(k_efficiency_keys) ? claim.sibling([](const Place& field) {
    return field.is_number() && field.name->has(words::k_speedup);
  })
                                                              : nullptr;
  if (speedup == nullptr) return;
  for (const Place* workers : claim.siblings()) {
    if (!workers->is_count || !workers->name->has(words::k_workers)) continue;
    Relation relation{.rule = &k_efficiency,
                      .fit = claim.title().is(k_efficiency_keys) ? Fit::likely : Fit::plausible,
                      .formula = "ab/",
                      .operands = {{speedup}, {workers}}};
    if (propose_scaled(search, claim, relation, scales_of_a_fraction(claim)) || !claim.is_repeated())
      continue;
    relation.formula = "ac*b/";
    relation.operands.push_back({.place = workers,
                                 .condition = {.theirs = {claim.row, model::Axis::Reading::position},
                                               .label = model::label_of_position(0)}});
    propose_scaled(search, claim, relation, scales_of_a_fraction(claim));
  }
}

void propose_other_unit(Search& search, const Place& claim) {
  const Unit& unit = claim.name->unit;
  if (unit.dimension != Dimension::time && unit.dimension != Dimension::size) return;
  const Place* finer = claim.sibling([&](const Place& field) {
    const Name& name = *field.name;
    return field.is_number() && name.unit.dimension == unit.dimension && name.unit.scale < unit.scale &&
           name.terms == claim.name->terms && name.statistic_term == claim.name->statistic_term;
  });
  // `secs` and `nanos` are the two halves of one time.
  if (finer == nullptr || (claim.name->terms.empty() && claim.is_whole)) return;
  const auto is_whole = [](Value value) { return value.number() == std::floor(value.number()); };
  const bool may_be_asked_for =
      claim.is_time && std::all_of(claim.cells.begin(), claim.cells.end(), is_whole);
  propose_scaled(
      search, claim,
      {.rule = &k_unit, .fit = may_be_asked_for ? Fit::plausible : Fit::certain, .operands = {{finer}}},
      unit_factors(*finer, claim));
}

/// `total_games` beside `wins`, `losses` and `ties`.
void propose_sum_of_all_counts(Search& search, const Place& claim) {
  Relation relation{.rule = &k_total, .fit = Fit::plausible};
  for (const Place* part : claim.siblings()) {
    if (part->is_count && !part->is_row && part->statistic == Statistic::none &&
        part->role == model::Role::result && part->unit == claim.unit && part->name->words.size() == 1 &&
        relation.operands.size() < k_most_summands)
      relation.add_summand({part});
  }
  if (relation.operands.size() > 1) search.propose(claim, std::move(relation));
}

void propose_total(Search& search, const Place& claim) {
  if (claim.statistic != Statistic::sum || claim.statistic_at != &claim) return;
  const Terms subject = telling_without(claim.name->terms, {});
  Relation relation{.rule = &k_total, .fit = Fit::plausible};
  for (const Place* part : claim.siblings()) {
    const bool is_part = part != &claim && part->is_number() && !part->is_row && part->unit == claim.unit &&
                         part->is_time == claim.is_time && part->role == model::Role::result &&
                         is_plain_or_sum(part->statistic) && !part->name->has(words::k_per) &&
                         count_without(subject, part->name->terms) == 0;
    if (is_part && relation.operands.size() < k_most_summands) relation.add_summand({part});
  }
  if (relation.operands.empty() && claim.is_count) propose_sum_of_all_counts(search, claim);
  if (relation.operands.size() < 2) return;
  const auto part_with = [&](const WordList& words) {
    return std::find_if(relation.operands.begin(), relation.operands.end(),
                        [&](const Operand& part) { return part.place->name->has(words); });
  };
  const auto first = part_with(words::k_first_part);
  const auto second = part_with(words::k_second_part);
  if (search.propose(claim, relation) && !search.is_open(claim) && relation.operands.size() > 2) return;
  if (first == relation.operands.end() || second == relation.operands.end() || first == second ||
      !claim.is_count)
    return;
  Relation of_two{.rule = &k_total,
                  .fit = relation.operands.size() == 2 ? Fit::exact : Fit::likely,
                  .formula = "ab+",
                  .operands = {*first, *second}};
  if (search.propose(claim, of_two)) return;
  for (const Place* third : claim.siblings()) {
    if (third->is_count && third != &claim && !third->is_row)
      search.propose(claim, {.rule = &k_total,
                             .fit = Fit::plausible,
                             .formula = "ab+c+",
                             .operands = {*first, *second, {third}}});
  }
}

void propose_mean_of_total(Search& search, const Place& claim) {
  if (claim.statistic != Statistic::mean || claim.statistic_at != &claim) return;
  const Terms subject = telling_without(claim.name->terms, {});
  for (const Place* total : claim.siblings()) {
    if (!total->is_number() || total->is_row || !is_plain_or_sum(total->statistic) ||
        total->is_time != claim.is_time || total->unit.dimension != claim.unit.dimension)
      continue;
    const bool is_named = telling_without(total->name->terms, {}) == subject &&
                          (total->statistic == Statistic::sum || total->name->terms == claim.name->terms);
    if (!is_named && !(total->statistic == Statistic::sum && count_without(total->name->terms, subject) == 0))
      continue;
    for (const Place* count : claim.siblings()) {
      if (!count->is_count || count->is_row || count == total || count == &claim ||
          count->unit.dimension != Dimension::none)
        continue;
      const bool is_its_count =
          is_named && count->statistic == Statistic::none && (count->key == "count" || count->key == "calls");
      const Fit fit =
          is_its_count ? Fit::likely
          : is_named || count->name->has(words::k_counting) || count->name->ends_with(words::k_case)
              ? Fit::plausible
              : Fit::hinted;
      propose_scaled(search, claim,
                     {.rule = &k_mean, .fit = fit, .formula = "ab/", .operands = {{total}, {count}}},
                     unit_factors(*total, claim));
    }
  }
}

/// `bytes_per_edge` beside `database_bytes` and `edge_count`.
void propose_quotient(Search& search, const Place& claim) {
  const std::vector<std::string>& key = claim.name->words;
  const auto per = std::ranges::find(key, "per");
  if (per == key.end() || per == key.begin() || claim.unit.dimension == Dimension::rate || claim.is_time ||
      claim.is_whole || (claim.statistic != Statistic::none && claim.statistic != Statistic::mean))
    return;
  const auto name_of = [&](auto first, auto last) -> const Name& {
    return claim.model->names.of(join(std::vector(first, last), " "));
  };
  const Name& above = name_of(key.begin(), per);
  const Name& below = name_of(per + 1, key.end());
  const auto is_called = [](const Place& field, const Name& name) {
    return field.is_number() && !field.is_row && is_plain_or_sum(field.statistic) &&
           !field.name->has(words::k_per) && field.unit.dimension == name.unit.dimension &&
           count_without(name.terms, field.name->terms) == 0 &&
           (count_without(name.terms) > 0 || name.unit.dimension != Dimension::none);
  };
  for (const Place* whole : claim.siblings()) {
    for (const Place* count : is_called(*whole, above) ? claim.siblings() : std::span<const Place* const>()) {
      if (count == whole || !count->is_count || !is_called(*count, below)) continue;
      const bool has_no_other_word = count_without(count->name->terms, claim.name->terms) +
                                         count_without(whole->name->terms, claim.name->terms) ==
                                     0;
      search.propose(claim, {.rule = &k_mean,
                             .fit = has_no_other_word ? Fit::likely : Fit::plausible,
                             .formula = "ab/",
                             .operands = {{whole}, {count}},
                             .factor = Interval::exact(whole->unit.scale / above.unit.scale),
                             .kin = {model::mixed(claim.parent->id, count->id)}});
    }
  }
}

/// `prompt_tokens` are `requests` times `prompt_tokens_per_request`.
void propose_product(Search& search, const Place& claim) {
  if (!claim.is_count || claim.name->has(words::k_per)) return;
  const Terms own = telling_without(claim.name->terms, {});
  const auto is_for_each = [&](const Place& field) {
    return field.is_count && field.name->has(words::k_per) && model::has(field.name->terms, own.back());
  };
  const auto has_its_words = [&](const Place& field) {
    return is_for_each(field) && count_without(field.name->terms, own) == 1;
  };
  const Place* each = own.empty() ? nullptr : declared_near(claim, has_its_words);
  if (each == nullptr && !own.empty()) each = declared_near(claim, is_for_each);
  if (each == nullptr) return;
  const Term item = each->name->terms.back();
  const Place* items = declared_near(claim, [&](const Place& field) {
    return field.is_count && &field != &claim && !field.name->has(words::k_per) &&
           model::has(field.name->terms, item) && count_without(field.name->terms, Terms{item}) == 0;
  });
  if (items == nullptr || model::has(own, item)) return;
  const bool is_named = has_its_words(*each) && each->parent == claim.parent &&
                        own.size() + 1 == count_without(each->name->terms) &&
                        (claim.lies_within(*items->parent) || items->role == model::Role::setting);
  search.propose(claim, {.rule = &k_total,
                         .fit = is_named ? Fit::likely : Fit::plausible,
                         .formula = "ab*",
                         .operands = {{items}, {each}}});
}

/// A coefficient of variation, or a range, from the other statistics of its quantity.
void propose_spread(Search& search, const Place& claim) {
  const bool is_cv = claim.statistic == Statistic::cv;
  if (!is_cv && claim.statistic != Statistic::range) return;
  const Terms own = telling_without(claim.name->terms, {});
  const auto stated = [&](Statistic statistic) {
    return claim.sibling([&](const Place& field) {
      return field.is_number() && field.statistic == statistic &&
             telling_without(field.name->terms, {}) == own;
    });
  };
  const Place* first = stated(is_cv ? Statistic::deviation : Statistic::maximum);
  // Some harnesses take the deviation relative to the median.
  for (const Statistic level :
       {is_cv ? Statistic::mean : Statistic::minimum, is_cv ? Statistic::median : Statistic::none}) {
    const Place* second = level != Statistic::none ? stated(level) : nullptr;
    if (first == nullptr || second == nullptr || first->unit != second->unit) continue;
    const Relation relation{.rule = find_builtin_rule("stats/variation"),
                            .fit = !is_cv                     ? Fit::plausible
                                   : level == Statistic::mean ? Fit::exact
                                                              : Fit::likely,
                            .formula = is_cv ? "ab/|" : "ab-",
                            .operands = {{first}, {second}}};
    if (propose_scaled(search, claim, relation,
                       is_cv ? scales_of_a_fraction(claim) : unit_factors(*first, claim)))
      return;
  }
}

/// `abs_error` and `rel_error` of the two values beside them, whatever those are called.
void propose_error(Search& search, const Place& claim) {
  const auto is_error = [](const Place& field) {
    return field.name->has(words::k_errored) && field.statistic == Statistic::none;
  };
  if (!is_error(claim) || !(claim.name->has(words::k_absolute) || claim.name->has(words::k_ratio_hint)))
    return;
  static const Terms k_kind_terms = terms_of({&words::k_errored, &words::k_absolute, &words::k_ratio_hint});
  const Terms subject = telling_without(claim.name->terms, k_kind_terms);
  const auto is_its_subject = [&](const Place& field, model::Role role) {
    return field.is_number() && field.role == role && !is_error(field) &&
           field.statistic == Statistic::none && !subject.empty() &&
           count_without(subject, field.name->terms) == 0 &&
           count_without(field.name->terms, subject) == (role == model::Role::limit ? 1U : 0U);
  };
  // `aspect_relative_error` is of `aspect` and `target_aspect`.
  const Place* reached =
      claim.sibling([&](const Place& field) { return is_its_subject(field, model::Role::result); });
  const Place* target =
      claim.sibling([&](const Place& field) { return is_its_subject(field, model::Role::limit); });
  const bool has_a_target = reached != nullptr && target != nullptr;
  std::vector<Operand> values;
  if (has_a_target) values = {{reached}, {target}};
  for (const Place* field : has_a_target ? std::span<const Place* const>() : claim.siblings()) {
    if (field->is_number() && !field->is_row && !field->is_count && !is_error(*field) &&
        field->role == model::Role::result && field->unit == claim.unit && !field->is_time)
      values.push_back({field});
  }
  if (values.size() != 2) return;
  const double ratio = values[0].place->cells.front().number() / values[1].place->cells.front().number();
  const bool is_absolute = claim.name->has(words::k_absolute);
  // Two estimates of one number are alike.
  const bool is_sure = (has_a_target || is_absolute) && ratio > 0.5 && ratio < 2;
  // A relative error often has a floor under its divisor, so no number of like values proves it wrong.
  Relation relation{.rule = find_builtin_rule(is_absolute ? "derived/change" : "pattern/formula"),
                    .fit = is_sure ? Fit::likely : Fit::plausible,
                    .operands = values};
  const auto holds = [&](std::string_view formula) {
    relation.formula = formula;
    return search.propose(claim, relation);
  };
  if (is_absolute && holds("ab-|")) return;
  relation.rule = find_builtin_rule("pattern/formula");
  if (holds("ab-b/|") || holds("ab-a/|") || holds("ab-|a|b|>/") || is_absolute) return;
  for (const Place* floor : places_near(claim, k_operands_in_reach)) {
    if (floor->role != model::Role::limit || floor->is_whole) continue;
    relation.operands = {values[0], values[1], {floor}};
    if (holds("ab-|b|c>/") || holds("ab-|a|c>/")) return;
  }
}

/// `abs_offset` beside `offset`. A mean of magnitudes is not the magnitude of the mean, so the order of words
/// counts.
void propose_magnitude(Search& search, const Place& claim) {
  if (!claim.name->starts_with(words::k_absolute) || claim.name->words.size() < 2) return;
  // The `abs_max` of a tensor may be its minimum.
  if (claim.statistic == Statistic::maximum) return;
  const Place* value = claim.sibling([&](const Place& field) {
    return field.is_number() &&
           std::ranges::equal(field.name->words, std::span(claim.name->words).subspan(1));
  });
  // `abs_error` may be of other values than a relative `error` beside it.
  if (value != nullptr && !names_a_comparison(*value->name))
    search.propose(claim, {.rule = find_builtin_rule("pattern/formula"),
                           .fit = Fit::likely,
                           .formula = "a|",
                           .operands = {{value}}});
}

}  // namespace

void propose_definitions(Search& search, const Place& claim) {
  if (claim.is_row) return;
  for (const auto propose :
       {propose_other_unit, propose_confusion, propose_efficiency, propose_total, propose_mean_of_total,
        propose_quotient, propose_product, propose_spread, propose_error, propose_magnitude})
    propose(search, claim);
}

}  // namespace benchaudit::derived
