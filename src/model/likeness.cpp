#include "model/likeness.h"
#include "util/path.h"

#include <algorithm>
#include <cmath>

namespace benchaudit::model {
namespace {

constexpr int k_keys_to_another_file = 3;

bool is_telling(const Term& term) {
  return term.weight != Term::Weight::light;
}

/// The name of a list or a map of rows, such as `runs` or `by_model`, as opposed to that of a quantity.
bool only_holds_rows(const Place& key, const Place& leaf) {
  const Place* rows = key.rows();
  if (&key == leaf.titled || key.is_case) return false;
  // `"requests": {"ttft": [...], "tokens": [...]}` is a table by columns.
  return (rows != nullptr && rows->kind != Kind::number) ||
         (key.name->is(words::k_case) && leaf.is_row && leaf.parent->parent == &key);
}

/// The words of a key. Its statistic is one of them, unless it says how the value is computed.
void each_term(const Place& key, const Place* function_at, const auto& use) {
  // The "99.9" of `percentiles` is all statistic.
  if (&key == function_at && key.name->statistic == Statistic::none) return;
  for (const Term& term : key.name->terms) use(term);
  if (&key != function_at && key.name->statistic != Statistic::none) use(key.name->statistic_term);
}

/// Beside `case_count`, the light word of `benchmark_case_count` says which cases.
bool tells_it_from_a_sibling(const Place& claim, const Term& word) {
  const Terms& own = claim.name->terms;
  return own.size() > 1 && claim.is_count && claim.sibling([&](const Place& other) {
    const Terms& theirs = other.name->terms;
    return theirs.size() + 1 == own.size() && other.is_count && other.statistic == claim.statistic &&
           !has(theirs, word) &&
           std::ranges::all_of(theirs, [&](const Term& term) { return has(own, term); });
  }) != nullptr;
}

void add_file_name(const Model& model, Terms& terms) {
  std::optional<Terms>& known = model.memory.file_terms;
  if (!known) {
    const std::string& path = model.files.front().path;
    known = model.names.of(stem_of(path)).terms;
    const Name& folder =
        model.names.of(model.files.size() > 1 ? file_name(parent_path(path)) : std::string_view());
    known->insert(known->end(), folder.terms.begin(), folder.terms.end());
  }
  terms.insert(terms.end(), known->begin(), known->end());
}

/// Receipts write kb, mb and gb for the binary units too.
double binary_reading(const Unit& unit) {
  const double thousands = std::log10(unit.scale) / 3;
  return unit.scale > 1 && std::abs(thousands - std::round(thousands)) < 1e-9
             ? std::pow(1024, std::round(thousands))
             : unit.scale;
}

}  // namespace

Terms terms_below(const Place& place, const Place* anchor) {
  Terms terms;
  for (const Place* key = &place; key != anchor; key = key->parent)
    terms.insert(terms.end(), key->name->terms.begin(), key->name->terms.end());
  return terms;
}

int distance(const Place& a, const Place& b) {
  const Place* anchor = common_ancestor(a, b);
  int keys = anchor == nullptr ? k_keys_to_another_file : 0;
  for (const Place* end : {&a, &b}) {
    for (const Place* key = end; key != anchor; key = key->parent)
      keys += key->is_row || (key != end && key->name->is(words::k_aggregate)) ? 0 : 1;
  }
  return keys;
}

double Likeness::cost() const {
  return 4.0 * only_claim + 3.0 * only_evidence + only_on_the_way + 0.25 * light - 0.5 * shared +
         (is_qualified ? 4 : 0) + (is_other_case ? 8 : 0);
}

Likeness likeness(const Place& claim, const Place& evidence, const Terms& explained, StatisticIs statistic) {
  const Place* anchor = common_ancestor(claim, evidence);
  const Place* function_at = statistic == StatisticIs::the_function ? claim.statistic_at : nullptr;
  thread_local Terms mine;
  thread_local Terms theirs;
  thread_local Terms context;
  mine.clear();
  theirs.clear();
  context = explained;
  for (const Place* key = &claim; key != anchor; key = key->parent)
    each_term(*key, function_at, [&](const Term& term) { mine.push_back(term); });
  for (const Place* key = &evidence; key != anchor; key = key->parent)
    each_term(*key, nullptr, [&](const Term& term) { theirs.push_back(term); });
  for (const Place* key = anchor; key != nullptr; key = key->parent)
    each_term(*key, nullptr, [&](const Term& term) { context.push_back(term); });
  if (anchor == nullptr) {
    add_file_name(*claim.model, context);
    add_file_name(*evidence.model, context);
  }
  // The maximum of a column of maxima needs no second "max".
  if (function_at != nullptr) context.push_back(function_at->name->statistic_term);

  Likeness result;
  const auto weigh = [&](const Place& key, const Place& leaf, const Terms& others, int& unaccounted) {
    if (&key != leaf.titled && !key.is_case &&
        (key.name->is(words::k_settings) || key.name->is(words::k_run)))
      return;
    each_term(key, &leaf == &claim ? function_at : nullptr, [&](const Term& term) {
      if (has(others, term)) {
        // `pair_rows` does not make a mean the paired one.
        if (&leaf == &claim && term.weight == Term::Weight::qualifier && !has(evidence.title().terms, term) &&
            !evidence.in_case)
          result.only_on_the_way += 2;
        if (&leaf == &claim) is_telling(term) ? ++result.shared : --result.light;
      } else if (!is_telling(term) && !(&key == &claim && tells_it_from_a_sibling(claim, term))) {
        ++result.light;
      } else if (!has(context, term)) {
        result.is_qualified = result.is_qualified || term.weight == Term::Weight::qualifier;
        result.is_other_case =
            result.is_other_case || (&leaf == &evidence && key.is_case && &key != leaf.titled);
        ++(only_holds_rows(key, leaf) ? result.only_on_the_way : unaccounted);
        if (!only_holds_rows(key, leaf)) result.leftover += term.stem;
      }
    });
  };
  for (const Place* key = &claim; key != anchor; key = key->parent)
    weigh(*key, claim, theirs, result.only_claim);
  for (const Place* key = &evidence; key != anchor; key = key->parent)
    weigh(*key, evidence, mine, result.only_evidence);
  return result;
}

bool units_fit(const Place& a, const Place& b) {
  const auto dimension = [](const Place& place) {
    return place.is_time ? Dimension::time : place.unit.dimension;
  };
  return dimension(a) == dimension(b) || dimension(a) == Dimension::none || dimension(b) == Dimension::none;
}

std::vector<double> unit_factors(const Place& from, const Place& to) {
  const Unit& source = from.unit;
  const Unit& target = to.unit;
  if (source.dimension == target.dimension) {
    if (source.dimension == Dimension::time || source.scale == target.scale)
      return {source.scale / target.scale};
    return {source.scale / target.scale, binary_reading(source) / binary_reading(target)};
  }
  if (target.dimension == Dimension::percent) return {100, 1};
  if (source.dimension == Dimension::percent) return {1, 0.01};
  // Values without a unit are often in seconds or bytes.
  if (source.dimension == Dimension::time && source.scale != 1) return {1, source.scale};
  if (source.dimension != Dimension::none || target.scale == 1) return {1};
  return {1, 1 / target.scale,
          target.dimension == Dimension::time ? 1e-9 / target.scale : 1 / binary_reading(target)};
}

}  // namespace benchaudit::model
