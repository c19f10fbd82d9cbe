// Proposes the derived values and the identities that hold in a trusted receipt.
#include <fmt/core.h>

#include <algorithm>

#include "checks/derived/conversions.h"
#include "checks/derived/group.h"
#include "checks/pattern/identity.h"
#include "learn/proposer.h"

namespace benchaudit::learn {
namespace {

/// A trusted table may be small: a later run has to keep what it shows, and a person reviews the pack first.
constexpr std::size_t k_least_trusted_rows = 4;

void propose_group(Proposer& proposer, const derived::Group& group) {
  const derived::Variant& variant = *group.variant;
  if (variant.paired || (variant.statistic != Statistic::none && !group.reading->of_lists)) return;
  for (std::size_t i = 0; i < group.claims.size(); ++i) {
    const Value claim = group.claims[i].value;
    const auto [b, c] = group.rows[i].operands;
    // A baseline row's own speedup shows nothing of how the baseline is found.
    if (!group.rows[i].holds || proposer.has_proposal(claim) || (b == c && !variant.formula.is_unary()))
      continue;
    const std::optional<std::string> first = proposer.places.expression(claim.parent(), b);
    const std::optional<std::string> second = proposer.places.expression(claim.parent(), c);
    if (first && second)
      proposer.propose_equal(Topic::derived, claim.parent(), claim,
                             derived::spell(*group.reading, variant, *first, *second));
  }
}

class IdentityWriter {
 public:
  IdentityWriter(Proposer& proposer, const pattern::Identity& identity)
      : proposer_(proposer), identity_(identity), table_(identity.pool->table) {}

  void propose(std::size_t row) {
    using enum pattern::Identity::Shape;
    const Value item = table_.rows[row];
    const Value claim = table_.cell(*identity_.a, row);
    const std::optional<std::string> b = identity_.shape == join ? joined_field(item) : field(identity_.b);
    const std::optional<std::string> c = identity_.c != nullptr ? field(identity_.c) : b;
    if (!b || !c) return;
    if (identity_.shape == bracket) {
      proposer_.propose({.tests = {{"at_least", *b}, {"at_most", *c}}}, item, claim);
    } else if (identity_.shape == list && identity_.statistic == Statistic::none) {
      proposer_.propose_equal(Topic::count, item, claim, "#" + *b);
    } else if (identity_.shape == list && identity_.statistic == Statistic::deviation) {
      proposer_.propose_equal(Topic::identity, item, claim,
                              fmt::format("{}({})", identity_.lost_degrees == 0 ? "pstdev" : "stdev", *b));
    } else {
      proposer_.propose_equal(Topic::identity, item, claim, pattern::spell(identity_, {}, *b, *c));
    }
  }

 private:
  std::optional<std::vector<std::string_view>> keys(const Column& column) const {
    std::vector<std::string_view> texts;
    texts.reserve(column.path.size());
    for (const KeyId key : column.path) texts.push_back(proposer_.receipt.document.key(key));
    return std::all_of(texts.begin(), texts.end(), is_quotable) ? std::optional(texts) : std::nullopt;
  }

  /// A null column is the row's own key.
  std::optional<std::string> field(const Column* column) const {
    if (column == nullptr) return "key()";
    const auto path = keys(*column);
    return path ? std::optional(lua_field(*path)) : std::nullopt;
  }

  std::optional<std::string> joined_row(const std::string& other) const {
    std::string shared;
    std::string wanted;
    const auto want = [&](const Column& column, const std::optional<std::string>& value) {
      const auto path = keys(column);
      if (path && path->size() == 1 && value)
        wanted += (wanted.empty() ? "" : ", ") + lua_assignment(path->front()) + *value;
    };
    for (const auto& [mine, theirs] : identity_.join.keys) {
      if (theirs == nullptr)
        return field(mine) ? std::optional(fmt::format("{}[{}]", other, *field(mine))) : std::nullopt;
      if (const auto path = keys(*theirs); path && mine != nullptr && mine->path == theirs->path) {
        shared += ", " + lua_string(relative_selector(*path));
      } else {
        want(*theirs, field(mine));
      }
    }
    for (const auto& [column, value] : identity_.join.filters) want(*column, lua_setting(value));
    return fmt::format("find({}{}{})", other, shared, wanted.empty() ? "" : ", {" + wanted + "}");
  }

  std::optional<std::string> joined_field(Value item) const {
    const Value container = identity_.join.other->table.container;
    const std::optional<std::string> other =
        container ? proposer_.places.expression(item, container) : std::nullopt;
    std::optional<std::string> text = other ? joined_row(*other) : std::nullopt;
    const auto path = keys(*identity_.b);
    if (!text || !path) return std::nullopt;
    for (const std::string_view key : *path) *text += lua_member(key);
    return text;
  }

  Proposer& proposer_;
  const pattern::Identity& identity_;
  const Table& table_;
};

}  // namespace

void propose_derived_values(Proposer& proposer) {
  derived::Evaluator evaluator(proposer.receipt);
  for (const std::vector<derived::Claim>& claims : derived::find_claims(proposer.receipt)) {
    const derived::Group group(proposer.receipt, evaluator, claims);
    if (group.is_established()) propose_group(proposer, group);
  }
  for (const derived::Conversion& conversion : derived::find_conversions(proposer.receipt)) {
    for (const auto& [claim, source, holds] : conversion.rows) {
      if (!holds || source.number() == 0 || proposer.has_proposal(claim)) continue;
      if (const auto text = proposer.places.expression(claim.parent(), source))
        proposer.propose_equal(Topic::derived, claim.parent(), claim, conversion.formula.text(*text, {}));
    }
  }
}

void propose_identities(Proposer& proposer) {
  const Receipt& receipt = proposer.receipt;
  const std::vector<pattern::Pool> pools = pattern::find_pools(receipt, k_least_trusted_rows);
  const auto is_open = [&](Value value) { return !proposer.has_proposal(value); };
  const auto is_recomputed = [&](Value value) {
    return proposer.has_proposal(value) && derived::role_of(receipt.name(value)) != derived::Role::none;
  };
  pattern::Search search{receipt, k_least_trusted_rows, is_open, is_recomputed};
  pattern::find_identities(search, pools);
  for (const pattern::Identity& identity : search.found) {
    // A factor that was only fitted is a measured value.
    if (!identity.exact_factor || !identity.group.empty() || identity.shape == pattern::Identity::Shape::flag)
      continue;
    IdentityWriter writer(proposer, identity);
    for (const std::size_t position : pattern::spread(identity.kept.size(), 64)) {
      const std::size_t row = identity.kept[position];
      const bool is_bracket = identity.shape == pattern::Identity::Shape::bracket;
      if (is_bracket || is_open(identity.pool->table.cell(*identity.a, row))) writer.propose(row);
    }
  }
}

}  // namespace benchaudit::learn
