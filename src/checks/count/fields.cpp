// Counts of the rows that have a flag or a field, and of the different values of a field.
#include <algorithm>

#include "checks/count/parts.h"
#include "model/words.h"

namespace benchaudit::count {
namespace {

using namespace relations;

/// `num_correct` and `is_correct`, `not_legal` and `legal`; `num_models` and a column `model`.
void propose_field_of_rows(Search& search, const Count& count, const Candidate& table, const Place& field) {
  static const Terms k_negations = terms_of({&words::k_negation});
  static const Terms k_id_terms = parse_name("id name index").terms;
  const Terms own = telling_without(field.title().terms, k_id_terms);
  const Terms path = model::terms_below(count.place, table.route->anchor);
  const Terms lacking = telling_without(own, path);
  if (own.empty() || lacking.size() == own.size() || count_without(own, table.route->label_terms) == 0)
    return;
  Terms explained = model::terms_below(field, nullptr);
  for (const Terms* more : {&generic_nouns(), &k_negations, &table.route->label_terms})
    explained.insert(explained.end(), more->begin(), more->end());
  // Rows that each name a `language` are languages.
  for (const Place* label : table.place->children) {
    if (label->kind == Kind::string && label->name->terms.size() == 1 && field.kind == Kind::boolean)
      explained.push_back(label->name->terms.front());
  }
  const std::size_t unexplained = count_without(count.nouns, explained);
  const bool is_exact = lacking.empty() && unexplained == 0 && table.is_near() &&
                        count.place.role == model::Role::result && !count.name.has(words::k_workers) &&
                        table.likeness.only_claim <= static_cast<int>(count.nouns.size());
  Relation relation{.rule = find_builtin_rule("count/label"),
                    .fit = lacking.size() + unexplained <= 1 ? Fit::plausible : Fit::hinted,
                    .operands = {{table.place, Take::rows}},
                    .kin = {table_kin(count.place, *table.place)}};
  if (field.kind == Kind::boolean) {
    const bool is_negated = count.name.has(words::k_negation) != field.title().has(words::k_negation) ||
                            (model::ending_named(count.name) >= model::Ending::skipped) !=
                                (model::ending_named(field.title()) >= model::Ending::skipped);
    relation.operands.front().condition = {.theirs = {&field},
                                           .label = model::label_of(is_negated ? "false" : "true")};
    if (is_exact && !count.name.has(words::k_warmup))
      relation.fit = table.is_unrivalled && !table.route->is_mixed ? Fit::exact : Fit::likely;
    if (lacking.size() > (is_negated ? 1U : 0U)) relation.kin.clear();
    // `covered_languages` and `missing_languages` call the rows by one word.
    for (const Term& noun : relation.kin.empty() ? Terms() : telling_without(count.nouns, explained))
      relation.kin.front() += noun.stem;
    search.propose(count.place, std::move(relation));
    return;
  }
  if (!lacking.empty() || unexplained > 0) return;
  // `score_count` is of the rows that have a `score`.
  if (field.is_number() && field.role != model::Role::index) {
    relation.operands.front().condition = {.theirs = {&field, model::Axis::Reading::presence},
                                           .label = model::k_present};
    if (count.says_count && !field.is_count && field.unit.dimension != Dimension::rate)
      search.propose(count.place, std::move(relation));
    return;
  }
  relation.rule = find_builtin_rule("count/length");
  // `task_count` beside the only rows, each with its own `task_id`.
  if (is_exact && count.says_count && table.is_unrivalled && !table.is_elsewhere && !table.route->is_mixed &&
      field.kind == Kind::string && model::Axis{&field}.labels().size() == table.place->cells.size() &&
      std::ranges::none_of(count.tables, [&](const Candidate& other) {
        return &other != &table && other.place->child(field.key) != nullptr;
      }))
    relation.fit = Fit::likely;
  search.propose(count.place, relation);
  relation.operands = {{&field, Take::distinct}};
  search.propose(count.place, std::move(relation));
}

}  // namespace

void propose_labelled_rows(Search& search, const Count& count) {
  for (const Candidate& table : count.tables) {
    if (table.route->is_shared || table.likeness.is_other_case) continue;
    if (table.place->kind == Kind::boolean) propose_field_of_rows(search, count, table, *table.place);
    for (const Place* field : table.place->children) {
      if (field->kind == Kind::boolean || field->kind == Kind::string || field->is_whole ||
          (field->is_number() && !field->is_row))
        propose_field_of_rows(search, count, table, *field);
      for (const Place* inner :
           field->kind == Kind::object && !field->is_row ? field->children : std::vector<const Place*>()) {
        if (inner->kind == Kind::boolean || (inner->is_number() && !inner->is_whole && !inner->is_row))
          propose_field_of_rows(search, count, table, *inner);
      }
    }
  }
}

}  // namespace benchaudit::count
