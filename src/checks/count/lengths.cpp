// Counts against the length of a list: of samples, of cases, or of the rows that their key picks.
#include <algorithm>

#include "checks/count/parts.h"
#include "model/words.h"
#include "util/path.h"

namespace benchaudit::count {
namespace {

using namespace relations;
using model::has;

const BuiltinRule k_samples({
    .id = "count/samples",
    .summary = "There are not as many samples as declared repetitions",
    .explanation =
        R"(`{"repetitions": 5, "samples": [1, 2, 3]}` has lost two runs, or dropped them. A count applies to the samples beside and
below it, and one among the settings to the rows beside those, which is a warning. Declared warm-ups and failures are
allowed for. `iterations` and `n` are often the length of an inner loop and the size of a problem, and are believed
only where like values bear them out.)",
    .remedy = "Keep every repetition, and list those that failed; or correct the declared number.",
});

const BuiltinRule k_length({
    .id = "count/length",
    .summary = "A count is not the length of the list that it counts",
    .explanation =
        R"(`{"case_count": 3, "cases": ["a", "b"]}` has lost a case. A list that is marked as cut short is taken for an excerpt.
The list may be the rows of a file beside the receipt, or a folder of results.)",
    .remedy = "Write the count from the list itself, or mark the list as truncated.",
});

const BuiltinRule k_label({
    .id = "count/label",
    .summary = "A count is not the number of rows that have its label",
    .explanation =
        R"(A count whose key is a label or a flag of the rows beside it is compared with them: `"wins": 3` with the rows whose
`outcome` is `"win"`, `"num_correct": 7` with those whose `correct` is true, and `"easy": {"total": 5}` with those
whose `level` is `"easy"`.)",
    .remedy = "Compute the count from the rows when the receipt is written.",
});

const WordList k_names_of_things("role.names");
const WordList k_data_sizes("role.data_sizes");
const WordList k_listed_cases("role.listed_cases");

constexpr std::size_t k_most_sample_lists = 8;

/// "repeats", "num_trials", "timed_runs", "samples_per_case"; not "warmup_runs" or "bootstrap_samples".
bool declares_repetitions(const Count& count) {
  static const Terms k_plain = [] {
    Terms terms = terms_of({&words::k_repetitions, &words::k_case, &words::k_name});
    for (const Term& term : parse_name("timed measured warm config configuration size").terms)
      terms.push_back(term);
    return terms;
  }();
  const auto per = std::ranges::find(count.name.words, "per");
  const bool is_of_each = per != count.name.words.end() && per != count.name.words.begin() &&
                          count.place.model->names.of(*(per - 1)).is(words::k_repetitions);
  return count.name.has(words::k_repetitions) && !count.name.has(words::k_warmup) &&
         !count.name.has(k_data_sizes) && (per == count.name.words.end() || is_of_each) &&
         count_without(count.nouns, k_plain) == 0;
}

/// The object whose lists a count may declare: its own, or for a count among settings the one that holds
/// those.
const Place& scope_of(const Place& count) {
  const Place* scope = &count.owner();
  const auto holds_lists = [](const Place& object) {
    return std::ranges::any_of(object.children, [](const Place* child) {
      return child->kind == Kind::array && child->role == model::Role::result &&
             child->rows()->kind != Kind::string;
    });
  };
  while (!scope->is_row && !scope->is_case && (scope->role == model::Role::setting || !holds_lists(*scope)))
    scope = scope->parent;
  return *scope;
}

bool is_sample_list(Search& search, const Place& row) {
  const Name& name = row.title();
  if (row.is_keyed || !row.key.empty() || row.role != model::Role::result || name.has(words::k_warmup) ||
      name.has(words::k_first_run) || name.ends_with(words::k_seeds) || name.has(words::k_not_samples) ||
      name.has(words::k_left_out))
    return false;
  if (row.parent->is_row && !row.parent->is_keyed) return false;
  if (row.kind == Kind::object) return name.ends_with(words::k_samples) && name.subject.size() <= 1;
  return (row.is_number() || row.kind == Kind::array) &&
         (name.has(words::k_samples) ||
          (row.parent->parent->title().ends_with(words::k_samples) &&
           row.parent->parent->title().subject.size() <= 1) ||
          is_summarised(search, *row.parent, row));
}

/// The outermost lists of samples in the scope. One with a nearer count of its own is that count's.
std::vector<const Place*> sample_lists(Search& search, const Count& count, const Place& scope) {
  std::vector<const Place*> lists;
  std::vector<const Place*> scratch;
  const std::span<const Place* const> around = search.model().row_places.around(count.place, scratch);
  std::vector<const Place*> rows;
  std::ranges::copy_if(around, std::back_inserter(rows), [&](const Place* row) {
    return row->in_case == scope.in_case && row->lies_within(scope);
  });
  std::ranges::sort(rows, [](const Place* a, const Place* b) { return a->order < b->order; });
  for (const Place* row : rows) {
    if (count.place.lies_within(*row) || lists.size() == k_most_sample_lists || !is_sample_list(search, *row))
      continue;
    if (!lists.empty() && row->lies_within(*lists.back())) continue;
    const Place* own_count = row->parent->sibling([&](const Place& field) {
      return field.is_count && field.name->word_sum == count.name.word_sum && field.id != count.place.id;
    });
    if (own_count == nullptr) lists.push_back(row);
  }
  return lists;
}

/// `wins` beside `losses` counts rows. A lone `steps` beside rows of the kind "step" need not.
bool has_sibling_label(const Count& count, const model::Route& route) {
  const auto is_an_outcome = [](const model::Filter& filter) {
    return !filter.mine && filter.theirs.place->name->is(words::k_status);
  };
  return std::ranges::any_of(route.filters, is_an_outcome) || count.place.sibling([&](const Place& other) {
    const std::vector<std::string_view> words(other.name->words.begin(), other.name->words.end());
    const std::vector<model::Phrase> phrases =
        other.is_count ? model::phrases_in(words) : std::vector<model::Phrase>();
    return std::ranges::any_of(route.filters, [&](const model::Filter& filter) {
      return !filter.mine && std::ranges::any_of(phrases, [&](const model::Phrase& phrase) {
        return phrase.label != filter.label && filter.theirs.labels().contains(phrase.label);
      });
    });
  }) != nullptr;
}

/// What the rows are called: by their key, by the object of which they are a column, or by their file or
/// folder.
const Name& name_of_rows(const Place& row) {
  const std::vector<model::File>& files = row.model->files;
  if (row.titled->parent == nullptr)
    return row.model->names.of(files.size() == 1 ? model::stem_of(files.front().path)
                                                 : file_name(parent_path(files.front().path)));
  const Place& owner = row.owner();
  const bool is_a_column = row.kind != Kind::object && owner.name->is(words::k_case) && !owner.is_row;
  return is_a_column ? *owner.name : row.title();
}

/// `total_benchmarks` or `case_count` where the only records are called `results`, and nothing else counts
/// those.
bool counts_the_only_cases(const Count& count, const Candidate& table) {
  const Place& row = *table.place;
  const bool is_bare = count.nouns.empty() && table.distance <= 2;
  if (!count.says_count || !(count.name.has(k_listed_cases) || is_bare) || count.place.is_repeated() ||
      table.is_elsewhere || row.kind != Kind::object || row.is_keyed || row.parent->is_repeated() ||
      !table.route->filters.empty() || count_without(row.title().terms, generic_nouns()) > 0 ||
      row.title().has(words::k_repetitions))
    return false;
  const auto has_such_things = [&](const Place* field) {
    return field->kind != Kind::string &&
           std::ranges::any_of(count.nouns, [&](const Term& noun) { return has(field->name->terms, noun); });
  };
  const auto is_a_rival = [&](const Candidate& other) {
    return &other != &table && !other.is_elsewhere && other.place->kind != Kind::number &&
           !other.place->lies_within(row) && other.cost < table.cost + 1;
  };
  return std::ranges::none_of(row.children, has_such_things) &&
         std::ranges::none_of(count.tables, is_a_rival) && count.place.sibling([&](const Place& other) {
           return other.is_count && other.name->has(words::k_case) &&
                  model::ending_named(*other.name) == model::Ending::unknown &&
                  other.cells.front().number() == static_cast<double>(row.cells.size());
         }) == nullptr;
}

Relation length_of(const Rule& rule, Fit fit, const Place& row) {
  return {.rule = &rule, .fit = fit, .operands = {{row.parent, Take::length}}};
}

/// A column such as `run` numbers the repetitions of each case.
void propose_run_numbers(Search& search, const Count& count) {
  for (const Candidate& table : count.tables) {
    // The `failures` are some of the runs.
    const bool has_all =
        table.is_near() && model::ending_named(table.place->title()) == model::Ending::unknown;
    for (const Place* field : has_all ? table.place->children : std::vector<const Place*>()) {
      if (field->role == model::Role::index && field->name->starts_with(words::k_repetition))
        search.propose(
            count.place,
            {.rule = &k_samples,
             .fit = field->name->terms.front() == count.nouns.front() ? Fit::likely : Fit::plausible,
             .operands = {{field, Take::distinct}}});
    }
  }
}

}  // namespace

void propose_repetitions(Search& search, const Count& count) {
  const bool is_declared = declares_repetitions(count);
  const bool is_vague = count.nouns.empty() || count.name.ends_with(words::k_inner_loop) ||
                        count.name.has(words::k_repetitions) || count.name.has(words::k_repetition);
  if ((!is_declared && !is_vague) || count.name.has(words::k_warmup) ||
      count.place.statistic == Statistic::sum)
    return;
  static const Terms k_run_terms = terms_of({&words::k_run});
  const Place& scope = scope_of(count.place);
  const std::vector<const Place*> lists = sample_lists(search, count, scope);
  // Lists that lie side by side, such as the two arms of a comparison, must all have the length.
  for (auto list = lists.begin(); list != lists.end();) {
    const Place& row = **list;
    const bool is_beside =
        count.place.parent == &scope && !row.parent->parent->in_view && distance(count.place, row) <= 3;
    const Place& owner = *count.place.parent;
    const bool is_of_another_thing =
        &owner != &scope && owner.role != model::Role::setting && !row.lies_within(owner) &&
        count_without(owner.title().terms, k_run_terms) > 0 && count.place.sibling([](const Place& field) {
          return field.is_count && field.name->has(words::k_warmup);
        }) == nullptr;
    // `ky_values` are the points of a sweep.
    const bool is_a_sweep = row.is_number() && !row.is_time && row.unit.dimension == Dimension::none &&
                            (!row.title().subject.empty() || row.parent->parent != count.place.parent) &&
                            row.title().has(words::k_any_list) && !is_summarised(search, *row.parent, row);
    // `n_samples` beside `times_ms` may be the size of the data.
    const bool may_be_of_data = !count.nouns.empty() && count.name.words.back() == "samples" &&
                                count.says_count && !has(row.title().terms, count.nouns.back());
    const bool is_of_other_rows = is_of_another_thing || is_a_sweep ||
                                  (row.kind == Kind::object && !row.title().has(words::k_repetitions));
    Relation relation = length_of(k_samples,
                                  !is_declared || is_of_other_rows                           ? Fit::plausible
                                  : is_beside && row.kind != Kind::object && !may_be_of_data ? Fit::certain
                                                                                             : Fit::likely,
                                  row);
    for (++list; list != lists.end() && (*list)->parent->parent == row.parent->parent &&
                 (*list)->kind == row.kind && (*list)->unit == row.unit;
         ++list) {
      relation.formula += {static_cast<char>('a' + relation.operands.size()), '&'};
      relation.operands.push_back({(*list)->parent, Take::length});
    }
    // Among bare statistics, `count` is that of their samples. `n` may be the size of the problem.
    if (count.nouns.empty() && count.place.key != "n") relation.kin = {table_kin(count.place, row)};
    // Rows of several cases are more than the repetitions of one.
    const model::Route& route = search.evaluator.route(count.place, {&row});
    if (row.kind == Kind::object && route.has_groups) relation.fit = Fit::plausible;
    if (row.kind == Kind::object && !route.filters.empty() && !route.is_narrowed) continue;
    // A matrix has a list of samples for each case.
    if (row.kind == Kind::array && row.rows()->is_number())
      search.propose(count.place, length_of(k_samples, relation.fit, *row.rows()));
    // The list may hold its warm-ups too.
    if (row.parent->children.size() > 1 && row.kind == Kind::object)
      search.propose(count.place,
                     {.rule = &k_samples, .fit = relation.fit, .operands = {{&row, Take::rows}}});
    search.propose(count.place, std::move(relation));
  }
  if (is_declared && !count.nouns.empty() && search.is_open(count.place)) propose_run_numbers(search, count);
}

namespace {

/// A count against the number of the rows of one table.
class LengthProposer {
 public:
  LengthProposer(Search& search, const Count& count, const Candidate& table)
      : search_(search), count_(count), table_(table) {}

  void propose() const {
    const Fit fit = fit_of_names();
    if (fit == Fit::unnamed || counts_something_else()) return;
    const Place& claim = count_.place;
    const Rule* rule = !route_.label_terms.empty() && !row_.is_keyed ? &k_label
                       : declares_repetitions(count_)                ? &k_samples
                                                                     : &k_length;
    const bool is_of_each = !is_picked_ && row_.parent != nullptr && !is_beside(claim, *row_.parent);
    if (is_of_each) search_.propose(claim, length_of(*rule, std::min(fit, Fit::likely), row_));
    if (!route_.is_shared)
      search_.propose(claim,
                      {.rule = rule, .fit = fit, .operands = {{&row_, Take::rows}}, .kin = kin_of(fit)});
    // Warm-ups and rows of totals may be counted too.
    if (!is_of_each && !is_picked_ && row_.parent != nullptr && row_.parent->children.size() > 1 &&
        !row_.is_keyed)
      search_.propose(claim, length_of(*rule, fit, row_));
  }

 private:
  bool names_its_rows() const {
    // `plant_count` beside `plant_ids`.
    const bool lists_their_names =
        row_.kind == Kind::string && names_.only_evidence == 1 && row_.title().ends_with(k_names_of_things);
    return (names_.is_exact() || (names_.only_claim == 0 && (lists_their_names || is_a_column_))) &&
           std::ranges::any_of(count_.nouns, [&](const Term& noun) {
             return (has(title_, noun) || (names_.shared > 0 && row_.is_keyed && !row_.is_number())) &&
                    (&noun == &count_.nouns.back() || !row_.is_number());
           });
  }

  bool counts_something_else() const {
    // Rows that have such a count themselves are added up, and a number under the claim's key is its
    // namesake.
    const auto has_its_name = [&](const Place* field) {
      return field->is_whole && field->name->terms == count_.name.terms;
    };
    if ((!is_named_ && std::ranges::any_of(row_.children, has_its_name)) ||
        (row_.is_keyed && row_.is_number() && !route_.label_terms.empty()))
      return true;
    if (count_.name.has(k_data_sizes) && !is_named_ && row_.is_number()) return true;
    // `n_per_benchmark` is not the number of `benchmarks`.
    const std::vector<std::string>& key = count_.name.words;
    if (key.size() > 1 && key[key.size() - 2] == "per" && !title_.empty() && !count_.nouns.empty() &&
        count_.nouns.back() == title_.back() && !row_.title().has(words::k_per))
      return true;
    // As many succeed as there are rows, until one fails. A list of errors may hold each message once.
    const model::Ending ending = model::ending_named(count_.name);
    if (ending == model::Ending::succeeded)
      return !is_picked_ && !is_named_ && !(row_.is_number() && is_summary_);
    return ending == model::Ending::failed && model::ending_named(row_.title()) == ending &&
           title_.size() == 1 && count_without(count_.nouns, title_) == 0;
  }

  /// `case_count` and `cases`.
  Fit fit_of_its_list() const {
    const Name& name = count_.name;
    // `benchmark_case_count` is of some of the `cases`.
    const bool has_more_words = !row_.is_keyed && !is_picked_ && !table_.is_elsewhere &&
                                count_.nouns.size() > 1 &&
                                count_.nouns.front().weight == Term::Weight::light &&
                                std::ranges::any_of(count_.nouns, [&](const Term& noun) {
                                  return !has(title_, noun) && !has(generic_nouns(), noun);
                                });
    if (has_more_words || name.has(words::k_workers) || table_.is_in_another_summary() ||
        (may_be_chosen_ && row_.is_keyed) ||
        (row_.title().ends_with(words::k_seeds) && !name.has(words::k_seeds)) ||
        (!count_.says_count && !name.words.back().ends_with('s')))
      return Fit::plausible;
    if (may_be_chosen_ || route_.is_mixed || is_a_column_ || names_.only_on_the_way > 0) return Fit::likely;
    // `move_number` is an ordinal, and `errors_per_run` may list counts.
    const bool is_beside = !table_.is_elsewhere && table_.distance <= 2 && !is_picked_ && count_.says_count &&
                           name.words.back() != "number" && count_.place.statistic == Statistic::none &&
                           row_.title().has(words::k_per) == row_.title().starts_with(words::k_per);
    return is_beside                                       ? Fit::certain
           : row_.is_keyed || row_.model->files.size() > 1 ? Fit::likely
                                                           : Fit::exact;
  }

  /// A bare `total`, or a label such as `wins`, and the one table that it can be of.
  bool is_its_table() const {
    const bool is_at_hand = is_summary_ || is_picked_ || table_.distance <= 2 ||
                            count_.place.owner().name->is(words::k_aggregate);
    const bool has_labels = !count_.nouns.empty() && !route_.label_terms.empty();
    return row_.kind == Kind::object && table_.is_unrivalled && !table_.is_elsewhere && is_at_hand &&
           (is_summary_ || !row_.is_keyed) && count_.place.key != "n" && !declares_repetitions(count_) &&
           !(counts_other_cases(count_, title_) && table_.distance > 2) &&
           (count_.nouns.empty() ||
            (has_labels && (count_.says_count || has_sibling_label(count_, route_)))) &&
           (!route_.is_mixed || (!count_.place.is_repeated() && has_sibling_label(count_, route_)));
  }

  Fit fit_of_names() const {
    if (is_named_ && table_.is_near() && !route_.has_groups && !route_.is_by_position &&
        !(row_.is_keyed && row_.title().has(words::k_samples)))
      return fit_of_its_list();
    const bool is_bare_and_near = is_bare_ && names_.only_claim <= std::ssize(unexplained_) &&
                                  !names_.is_other_case && table_.is_near() && !may_be_chosen_;
    // `n_seeds` beside the one list that the mean beside it is of.
    const bool is_of_its_seeds = is_summary_ && count_.says_count && count_.name.has(words::k_seeds) &&
                                 !table_.is_elsewhere && row_.parent->parent == count_.place.parent;
    if (is_of_its_seeds || (is_bare_and_near && (is_its_table() || counts_the_only_cases(count_, table_))))
      return Fit::likely;
    const bool is_beside_its_cases =
        row_.kind == Kind::object && !table_.is_elsewhere && table_.distance <= 3 && !may_be_chosen_ &&
        count_without(title_, generic_nouns()) == 0 && !count_.place.is_repeated();
    if (is_bare_and_near || is_named_ || ends_in_its_name() ||
        (names_.shared > 0 && (names_.only_claim == 0 || names_.only_evidence == 0)) ||
        (count_.says_count && (is_summary_ || is_beside_its_cases)))
      return Fit::plausible;
    return names_.shared > 0 || is_bare_ || table_.distance <= 2 ? Fit::hinted : Fit::unnamed;
  }

  bool ends_in_its_name() const {
    return !count_.nouns.empty() && !title_.empty() && count_.nouns.back() == title_.back() &&
           count_without(title_, count_.nouns) == 0 && !names_.is_other_case && !names_.is_qualified &&
           table_.is_tied;
  }

  std::vector<Hash> kin_of(Fit fit) const {
    const bool is_records = row_.kind == Kind::object;
    const bool are_runs = row_.title().has(words::k_samples);
    // `requests` beside five `runs` is the load of each run, and `n` the size of the problem.
    const bool may_be_a_load =
        (are_runs && !count_.nouns.empty() && !count_.name.has(words::k_repetitions) && !is_named_) ||
        (count_.place.key == "n" && (are_runs || !is_records));
    std::vector<Hash> kin;
    if (fit >= Fit::plausible && !may_be_a_load && !count_.name.has(words::k_limit_ending) &&
        (is_named_ || (is_bare_ && (is_records || is_summary_ || count_.nouns.empty()))))
      kin.push_back(table_kin(count_.place, row_));
    // The counts of the other labels of that column.
    if (!kin.empty() && !route_.label_terms.empty())
      kin.push_back(model::mixed(kin.front(), route_.filters.front().theirs.id()));
    // An object whose other counts are the lengths of the lists that they name.
    const Place& owner = count_.place.owner();
    if (ends_in_its_name() && !owner.is_row &&
        count_without(count_.nouns, title_) <= (table_.is_elsewhere ? 1U : 0U))
      kin.push_back(model::mixed(owner.id, row_.model->serial));
    return kin;
  }

  Search& search_;
  const Count& count_;
  const Candidate& table_;
  const Place& row_ = *table_.place;
  const model::Route& route_ = *table_.route;
  const model::Likeness& names_ = table_.likeness;
  const Terms& title_ = name_of_rows(row_).terms;
  Terms unexplained_ = telling_without(count_.nouns, route_.label_terms);
  bool is_a_column_ = &name_of_rows(row_) != &row_.title() && !table_.is_elsewhere;
  bool is_picked_ = !route_.filters.empty();
  bool is_named_ = names_its_rows();
  /// It says that it counts, and not what.
  bool is_bare_ = count_without(unexplained_, generic_nouns()) == 0 &&
                  (count_.says_count || count_.name.ends_with(words::k_case) || !route_.label_terms.empty());
  bool may_be_chosen_ = count_.place.role == model::Role::setting || row_.role == model::Role::setting ||
                        count_.name.has(words::k_workers);
  bool is_summary_ = is_summarised(search_, count_.place, row_);
};

}  // namespace

void propose_lengths(Search& search, const Count& count) {
  for (const Candidate& table : count.tables) LengthProposer(search, count, table).propose();
}

}  // namespace benchaudit::count
