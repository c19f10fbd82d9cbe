#include "checks/stats/candidates.h"

#include <algorithm>

#include "util/text.h"

namespace benchaudit::stats {
namespace {

constexpr int k_most_levels_up = 5;
constexpr std::size_t k_most_candidates = 40;
constexpr std::size_t k_most_labels = 32;
constexpr std::size_t k_most_members = 256;

/// The block as seen from an object above it.
struct View {
  Value scope;
  Value left;  ///< The child of `scope` that holds the block.
  Words words;
  std::vector<Label> labels;
  std::vector<KeyId> keys;
  int level = 0;
  bool in_row = false;  ///< It is one of several rows, so samples outside that row must be selected for it.
};

bool is_summary(Statistic statistic) {
  return !is_plain_or_sum(statistic) && statistic != Statistic::minimum && statistic != Statistic::maximum;
}

bool is_above(Value ancestor, Value value) {
  while (value && value != ancestor) value = value.parent();
  return static_cast<bool>(value);
}

/// Whether two objects are like cases of one table: their first entries have the same keys, two levels down.
bool is_peer(Value a, Value b) {
  const Value ours = a.at(0).at(0);
  const Value theirs = b.at(0).at(0);
  return a.is_object() && ours && ours.key_id() != k_no_key && a.at(0).key_id() == b.at(0).key_id() &&
         ours.key_id() == theirs.key_id() && ours.kind() == theirs.kind() && !ours.is_container() &&
         a.at(0).size() == b.at(0).size();
}

void add_key_label(Value member, View& view) {
  if (member.key().empty()) return;
  view.labels.push_back({label_hash(member.key()), {}, member.key()});
  view.keys.push_back(member.key_id());
}

void add_field_labels(const Receipt& receipt, Value object, View& view) {
  for (std::size_t i = 0; i < std::min(object.size(), k_most_members) && view.labels.size() < k_most_labels;
       ++i) {
    const Value field = object.at(i);
    const std::uint64_t hash =
        field.key().empty() || is_summary(receipt.name(field).statistic) ? 0 : label_hash(field);
    if (hash == 0) continue;
    view.labels.push_back({hash, field.key(), field.text(), field.is_string()});
    // The row {"name": "fast"} may have its samples under the key "fast".
    if (const auto key = field.is_string() ? receipt.document.find_key(field.text()) : std::nullopt)
      view.keys.push_back(*key);
  }
}

/// The one of `words` that names the statistic of `name`; empty if there is none.
std::string_view word_for(const Receipt& receipt, const Name& name, const auto& words) {
  for (const std::string_view word : words) {
    const Name& meaning = receipt.name(word);
    if (meaning.statistic == name.statistic && meaning.fraction == name.fraction) return word;
  }
  return {};
}

Words own_words(const Receipt& receipt, const Block& block) {
  const Stated& first = block.first();
  Words words;
  for (Value step = first.value; step != block.owner; step = step.parent()) {
    const Name& name = receipt.name(step);
    if (step != first.named || name.statistic != Statistic::none)
      add_words(receipt, name, step == first.named, words);
    if (step != first.named && is_summary(name.statistic))
      insert_word(words, word_for(receipt, name, name.words));
  }
  return words;
}

View own_view(const Receipt& receipt, const Block& block) {
  View view{.scope = block.owner, .words = own_words(receipt, block)};
  for (Value step = block.first().value; step != block.first().named; step = step.parent())
    add_key_label(step, view);
  const std::vector<std::string>& subject = receipt.name(block.first().named).subject;
  for (const std::string& word : subject) view.labels.push_back({label_hash(word), {}, word});
  if (subject.size() > 2) view.labels.push_back({label_hash(subject[0] + subject[1]), {}, subject[0]});
  return view;
}

void step_up(const Receipt& receipt, View& view) {
  const Value left = view.scope;
  view.left = left;
  view.scope = left.parent();
  ++view.level;
  if (left.is_object()) add_field_labels(receipt, left, view);
  add_key_label(left, view);
  const Name& name = receipt.name(left);
  add_words(receipt, name, false, view.words);
  // `"mean_cost": {"std": ...}` is about the column `mean_cost`.
  if (is_summary(name.statistic) && !name.subject.empty())
    insert_word(view.words, word_for(receipt, name, name.words));
  view.in_row = view.in_row || (view.scope.is_array() && view.scope.size() > 1);
}

void erase_words_of(const Receipt& receipt, std::string_view text, Words& words) {
  for (const std::string& word : receipt.name(text).subject) std::erase(words, word);
}

Confidence confidence_by_name(Likeness likeness) {
  return likeness >= Likeness::equivalent  ? Confidence::certain
         : likeness == Likeness::contained ? Confidence::likely
                                           : Confidence::doubtful;
}

void cap(Candidate& candidate, Confidence most) {
  candidate.confidence = std::min(candidate.confidence, most);
}

bool units_conflict(const Block& block, Unit unit) {
  return unit.dimension != block.unit.dimension && unit.dimension != Dimension::none &&
         block.unit.dimension != Dimension::none;
}

/// Builds the candidates of one pool for one view of a block.
class Proposer {
 public:
  Proposer(const Receipt& receipt, const Block& block, const View& view, std::vector<Candidate>& found)
      : receipt_(receipt), block_(block), view_(view), found_(found) {}

  void propose_list(Value list, std::string_view file) {
    Candidate candidate{.container = list, .file = file, .unit = receipt_.unit(list)};
    if (units_conflict(block_, candidate.unit)) return;
    const Name& name = receipt_.name(list);
    bool selected = false;
    const Words words = path_words(list, candidate.distance, selected);
    rate(candidate, view_.words, words, selected);
    if (is_summary(name.statistic)) candidate.summarises = name.statistic;
    const bool named_as_samples = name.has(k_sample_words) || name.unit.dimension != Dimension::none ||
                                  !words.empty() || receipt_.is_time(list);
    // The keys of a map may be sizes, of which the statistic covers only some.
    if (!named_as_samples || list.at(0).is_array() || list.is_object()) cap(candidate, Confidence::likely);
    const bool keyed_by_variant = is_variant(list);
    candidate.row_set = combine(combine(view_.level, candidate.distance),
                                view_.level > 0 || keyed_by_variant ? list.parent().key_id() : 0);
    candidate.recipe = combine(candidate.row_set, keyed_by_variant ? 0 : list.key_id());
    found_.push_back(std::move(candidate));
  }

  /// `run1`, `run2` and so on, among the block's own fields.
  void propose_numbered_fields() {
    const std::vector<Value> fields = numbered_fields(receipt_, block_.owner);
    if (fields.empty()) return;
    Candidate candidate{
        .container = block_.owner, .unit = receipt_.unit(fields.front()), .recipe = 1, .row_set = 1};
    if (units_conflict(block_, candidate.unit)) return;
    rate(candidate, view_.words, {}, false);
    cap(candidate, Confidence::likely);
    found_.push_back(std::move(candidate));
  }

  void propose_columns(const Pool& pool, RowIndex& index) {
    int distance = pool.nested ? 1 : 0;
    bool selected = false;
    const Words whole_path = path_words(pool.container, distance, selected);
    for (const Selection& selection : index.select(view_.labels)) {
      Words claim = view_.words;
      Words path = whole_path;
      for (const std::string_view used : selection.used) {
        erase_words_of(receipt_, used, claim);
        erase_words_of(receipt_, used, path);
      }
      const bool mixed = index.is_mixed(*selection.rows);
      std::uint64_t row_set =
          combine(combine(view_.level, distance), is_variant(pool.container) ? 0 : pool.container.key_id());
      for (const std::size_t column : selection.columns) row_set = combine(row_set, column);
      if (selection.columns.empty()) row_set = combine(row_set, selection.used.size());
      for (const Column& column : index.table().columns) {
        Candidate candidate{.container = pool.container,
                            .file = pool.file,
                            .index = &index,
                            .column = &column,
                            .distance = distance,
                            .row_set = row_set};
        if (!describe_column(candidate, selection, claim, path,
                             selected || !selection.columns.empty() || !selection.used.empty()))
          continue;
        if (mixed || pool.nested || pool.container.is_object() || column.kind == Kind::array)
          cap(candidate, Confidence::likely);
        // A row called "mean" often holds sums and ratios of means too.
        if (pool.has_own_summary) cap(candidate, Confidence::doubtful);
        // The like summaries of other cases are no samples of this one.
        const bool named =
            candidate.confidence != Confidence::doubtful && candidate.likeness >= Likeness::equivalent;
        if (candidate.summarises != Statistic::none && !named && view_.level > 0) continue;
        candidate.selection = selection;
        found_.push_back(std::move(candidate));
      }
    }
  }

 private:
  /// Whether the member has a key of the block's own, so that like blocks have theirs under other keys.
  bool is_variant(Value member) const {
    return std::find(view_.keys.begin(), view_.keys.end(), member.key_id()) != view_.keys.end();
  }

  /// Whether the member's key is the value of a field beside the block.
  bool is_label(Value member) const {
    const std::uint64_t hash = label_hash(member.key());
    return std::any_of(view_.labels.begin(), view_.labels.end(),
                       [&](const Label& label) { return label.hash == hash && !label.key.empty(); });
  }

  /// `selected` is set if a key on the path is a label of the block, which then counts as no difference.
  Words path_words(Value container, int& distance, bool& selected) const {
    Words words;
    distance += view_.level;
    for (Value step = container; step && step != view_.scope; step = step.parent()) {
      if (is_label(step)) {
        selected = true;
      } else {
        add_words(receipt_, receipt_.name(step), false, words);
      }
      if (step != container) ++distance;
    }
    return words;
  }

  void rate(Candidate& candidate, const Words& claim, const Words& samples, bool selected) const {
    candidate.likeness = compare_words(receipt_, claim, samples);
    if (block_.is_warm && candidate.likeness < Likeness::contained) {
      // The warm runs may be all but the first of these.
      Words rest = claim;
      std::erase_if(rest,
                    [&](std::string_view word) { return receipt_.name(word).is(k_after_warmup_words); });
      candidate.likeness = std::min(compare_words(receipt_, rest, samples), Likeness::contained);
    }
    candidate.shared_words =
        static_cast<std::size_t>(std::count_if(claim.begin(), claim.end(), [&](std::string_view word) {
          return std::binary_search(samples.begin(), samples.end(), word);
        }));
    candidate.confidence = confidence_by_name(candidate.likeness);
    // With no word in common, only nearness ties the two together.
    if (candidate.likeness == Likeness::contained && (claim.empty() || samples.empty()) &&
        candidate.distance > 1 && !selected)
      cap(candidate, Confidence::doubtful);
    if (!candidate.file.empty() || (claim.empty() && candidate.distance > 2) || (view_.in_row && selected))
      cap(candidate, Confidence::likely);
    if (view_.in_row && !selected) cap(candidate, Confidence::doubtful);
  }

  bool describe_column(Candidate& candidate, const Selection& selection, const Words& claim,
                       const Words& path, bool selected) const {
    const Table& table = candidate.index->table();
    const Column& column = *candidate.column;
    if (column.kind != Kind::number && column.kind != Kind::array) return false;
    const auto filled = std::find_if(selection.rows->begin(), selection.rows->end(), [&](std::uint32_t row) {
      return table.cell(column, row).kind() == column.kind;
    });
    if (filled == selection.rows->end()) return false;
    const Value cell = table.cell(column, *filled);
    candidate.unit = receipt_.unit(cell);
    if (units_conflict(block_, candidate.unit) || (cell.is_array() && !is_number_list(receipt_, cell)))
      return false;
    Words words;
    candidate.recipe = candidate.row_set;
    for (Value step = cell; step != table.rows[*filled]; step = step.parent()) {
      if (view_.in_row && is_label(step)) {
        selected = true;
        continue;
      }
      const Name& name = receipt_.name(step);
      add_words(receipt_, name, false, words);
      const bool summarises =
          is_summary(name.statistic) || (name.subject.empty() && !is_plain_or_sum(name.statistic));
      // For "avg_p99_ms", each row's `p99_ms` is a sample like any other.
      const std::string_view inner = summarises ? word_for(receipt_, name, claim) : "";
      insert_word(words, inner);
      if (summarises && inner.empty()) candidate.summarises = name.statistic;
      candidate.recipe = combine(candidate.recipe, step.key_id());
    }
    // One row of a like table is a copy of the value, not its samples.
    if (!cell.is_array() && selection.rows->size() == 1 && candidate.summarises != Statistic::none &&
        table.rows.size() > 1)
      return false;
    // What a list of records is called ("requests", "lanes") matters only if the statistic says it too.
    for (const std::string_view word : path) {
      const bool told = std::binary_search(claim.begin(), claim.end(), word) ||
                        candidate.distance > view_.level || receipt_.name(word).is(k_warmup_words);
      if (told) insert_word(words, word);
    }
    rate(candidate, claim, words, selected);
    // Rows that are not named as repetitions may be different cases, of which the statistic covers only some.
    const bool repetitions = receipt_.name(candidate.container).has(k_sample_words) ||
                             receipt_.name(candidate.container.parent()).is(k_sample_words) ||
                             (path.empty() && !claim.empty() && candidate.distance <= 1);
    if (!repetitions) cap(candidate, Confidence::likely);
    const bool shares_only_a_unit =
        claim.empty() != words.empty() &&
        (block_.unit.dimension == Dimension::none || candidate.unit.dimension == Dimension::none);
    if (candidate.likeness == Likeness::contained && shares_only_a_unit) cap(candidate, Confidence::doubtful);
    return true;
  }

  const Receipt& receipt_;
  const Block& block_;
  const View& view_;
  std::vector<Candidate>& found_;
};

/// Best named first. Where two are named equally well, neither is as sure as it would be alone.
void rank(std::vector<Candidate>& candidates) {
  const auto merit = [](const Candidate& c) {
    const bool raw = c.summarises == Statistic::none && c.confidence != Confidence::doubtful &&
                     c.likeness >= Likeness::equivalent;
    return std::tuple(raw, c.confidence, c.likeness, c.shared_words,
                      std::max(c.selection.columns.size(), c.selection.used.size()), -c.distance);
  };
  std::stable_sort(candidates.begin(), candidates.end(),
                   [&](const Candidate& a, const Candidate& b) { return merit(a) > merit(b); });
  if (candidates.size() > k_most_candidates) candidates.resize(k_most_candidates);
  if (candidates.size() < 2) return;
  const auto best = merit(candidates[0]);
  const bool tie = merit(candidates[1]) == best;
  for (std::size_t i = tie ? 0 : 1; i < candidates.size(); ++i) {
    const bool close_second =
        merit(candidates[i]) == best && std::get<Confidence>(best) == Confidence::certain;
    cap(candidates[i], close_second ? Confidence::likely : Confidence::doubtful);
  }
}

}  // namespace

std::vector<Candidate> CandidateFinder::beside(const Block& block) const {
  std::vector<Candidate> found;
  std::optional<View> view;
  const auto proposer = [&] {
    if (!view) view = View{.scope = block.owner, .words = own_words(receipt_, block)};
    return Proposer(receipt_, block, *view, found);
  };
  for (std::size_t i = 0; i < std::min(block.owner.size(), k_most_members); ++i) {
    const Value member = block.owner.at(i);
    if (is_number_list(receipt_, member) || is_number_map(receipt_, member))
      proposer().propose_list(member, {});
  }
  if (has_numbered_keys_) proposer().propose_numbered_fields();
  rank(found);
  return found;
}

std::optional<Candidate> CandidateFinder::in_same_place(const Block& block, const Candidate& like) {
  Candidate candidate = like;
  candidate.container = block.owner.member(like.container.key_id());
  if (!candidate.container.is_array()) return std::nullopt;
  if (like.index == nullptr) {
    candidate.unit = receipt_.unit(candidate.container);
    return candidate;
  }
  const Table* table = pools_->table_of(candidate.container);
  if (table == nullptr) return std::nullopt;
  const auto column = std::find_if(table->columns.begin(), table->columns.end(),
                                   [&](const Column& c) { return c.path == like.column->path; });
  if (column == table->columns.end()) return std::nullopt;
  candidate.index = &pools_->rows_of(*table);
  candidate.column = &*column;
  candidate.selection.rows = &candidate.index->all();
  return candidate;
}

std::vector<Candidate> CandidateFinder::all(const Block& block) {
  if (!pools_) pools_.emplace(receipt_);
  std::vector<Candidate> found;
  std::vector<const Pool*> seen;
  View view = own_view(receipt_, block);
  if (has_numbered_keys_) Proposer(receipt_, block, view, found).propose_numbered_fields();
  const auto propose = [&](const Pool* pool) {
    if (std::find(seen.begin(), seen.end(), pool) != seen.end() ||
        is_above(pool->container, block.first().value) != pool->has_own_summary)
      return;
    seen.push_back(pool);
    if (!pool->has_own_summary && pool->container.parent() == view.scope &&
        is_peer(pool->container, view.left))
      return;
    Proposer proposer(receipt_, block, view, found);
    if (pool->table == nullptr) {
      proposer.propose_list(pool->container, pool->file);
    } else {
      proposer.propose_columns(*pool, pools_->rows_of(*pool->table));
    }
  };
  while (true) {
    for (const Pool* pool : pools_->below(view.scope, view.keys)) propose(pool);
    if (!view.scope.parent() || view.level == k_most_levels_up) break;
    step_up(receipt_, view);
  }
  const bool has_own = std::any_of(found.begin(), found.end(),
                                   [](const Candidate& c) { return c.confidence != Confidence::doubtful; });
  if (!has_own && !view.scope.parent() && !block.first().tentative) {
    if (view.scope.is_object()) add_field_labels(receipt_, view.scope, view);
    for (const Pool* pool : pools_->in_neighbours()) propose(pool);
  }
  rank(found);
  return found;
}

}  // namespace benchaudit::stats
