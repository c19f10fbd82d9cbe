#include "checks/published/doubts.h"

#include <algorithm>

#include "checks/published/excuses.h"

namespace benchaudit::published {
namespace {

/// So many numbers that hold show a habit of the table.
constexpr int k_numbers_of_a_habit = 2;

/// The numbers of one subject.
struct Row {
  std::vector<std::size_t> numbers;
  std::vector<const Proposal*> proposals;
  int settled_before = 0;
};

bool vouches_for(const Proposal& own, const Proposal& mate) {
  if (&own == &mate || !mate.holds() || mate.comparison.agreement.bits < k_bits_beyond_chance) return false;
  if (own.needs_row) return !mate.needs_row && mate.evidence.match == own.evidence.match;
  // Where a subject names a field, it is the key that is in doubt.
  return own.way != Way::key || mate.evidence.match->spelling == own.evidence.match->spelling ||
         (own.spells_key && mate.spells_key);
}

bool stands_alone(const Proposal& own, const Row& row) {
  // The rest of the row is from somewhere else.
  if (own.needs_row || row.settled_before >= k_numbers_of_a_habit) return false;
  // If the words had led to the right key, the subject's other numbers would be there too.
  if (own.way == Way::key && row.numbers.size() > 1) return false;
  const bool others_are_reworded_alike = own.support.holds >= k_numbers_of_a_habit &&
                                         own.support.breaks == 0 &&
                                         own.evidence.match->missing <= own.missing_elsewhere;
  return own.is_exact ||
         (others_are_reworded_alike && std::ranges::all_of(row.proposals, [&](const Proposal* mate) {
            return mate == &own || mate->holds();
          }));
}

}  // namespace

Bindings without_doubtful(const Layout& layout, const Bindings& known,
                          const std::vector<std::optional<Proposal>>& proposals) {
  Bindings kept(known.size());
  for (std::size_t subject = 0; subject < layout.subjects.size(); ++subject) {
    Row row;
    for (const Line& line : layout.lines) {
      const std::optional<std::size_t>& number = line.numbers[subject];
      if (!number) continue;
      row.numbers.push_back(*number);
      if (const auto& proposal = proposals[*number]) row.proposals.push_back(&*proposal);
      row.settled_before += is_settled(known[*number]) ? 1 : 0;
    }
    for (const std::size_t number : row.numbers) {
      const std::optional<Proposal>& own = proposals[number];
      if (own && (own->anchor == Anchor::linked || stands_alone(*own, row) ||
                  std::ranges::any_of(row.proposals,
                                      [&](const Proposal* mate) { return vouches_for(*own, *mate); })))
        kept[number] = static_cast<const Binding&>(*own);
    }
  }
  return kept;
}

}  // namespace benchaudit::published
