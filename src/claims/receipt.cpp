#include "claims/receipt.h"

#include <algorithm>
#include <map>

#include "claims/limits.h"
#include "claims/names.h"
#include "read/stored.h"
#include "util/path.h"

namespace benchaudit {

namespace {

const WordList k_duration_words("unit.duration");
const WordList k_unitless_words("unit.unitless");

}  // namespace

struct Receipt::Cache {
  Names names;
  std::optional<std::vector<Table>> tables;
  std::map<std::string, Result<std::unique_ptr<Document>>> neighbours;
};

Receipt::Receipt(const Document& document, const Source& source, std::string path, const Settings& settings)
    : document(document),
      source(source),
      path(std::move(path)),
      settings(settings),
      ledger(document),
      cache_(std::make_unique<Cache>(Cache{Names(settings)})),
      names_(cache_->names.of_keys(document)) {}

Receipt::~Receipt() = default;

const Name& Receipt::name(std::string_view text) const {
  return cache_->names.of(text);
}

const Name& Receipt::foreign_name(Value value) const {
  return name(value ? value.document()->key_with_unit(value.key_id()) : std::string_view());
}

std::vector<Value> Receipt::members(FunctionRef<bool(const Name&)> test) const {
  std::vector<Value> found;
  std::vector<std::ptrdiff_t> run_ends{0};
  for (KeyId key = 1; key < names_.size(); ++key) {
    if (!test(*names_[key])) continue;
    for (const NodeId id : document.members(key)) found.push_back(document.value(id));
    run_ends.push_back(std::ssize(found));
  }
  // The members of each key are in order already, so their runs are merged in pairs.
  const auto earlier = [](Value a, Value b) {
    return a.offset() != b.offset() ? a.offset() < b.offset() : a.id() < b.id();
  };
  const std::size_t runs = run_ends.size() - 1;
  for (std::size_t width = 1; width < runs; width *= 2) {
    for (std::size_t first = 0; first + width < runs; first += 2 * width) {
      std::inplace_merge(found.begin() + run_ends[first], found.begin() + run_ends[first + width],
                         found.begin() + run_ends[std::min(first + 2 * width, runs)], earlier);
    }
  }
  return found;
}

Unit Receipt::unit(Value value) const {
  for (int level = 0; value && level < 3; ++level, value = value.parent()) {
    const Name& own = name(value);
    if (own.unit.dimension != Dimension::none) return own.unit;
    if (own.has(k_unitless_words) || own.statistic == Statistic::cv || own.statistic == Statistic::variance)
      break;
  }
  return {};
}

bool Receipt::is_time(Value value) const {
  for (int level = 0; value && level < 3; ++level, value = value.parent()) {
    const Name& own = name(value);
    if (own.unit.dimension != Dimension::none) return own.unit.dimension == Dimension::time;
    if (own.has(k_unitless_words) || own.statistic == Statistic::cv || own.statistic == Statistic::variance)
      break;
    if (own.has(k_duration_words)) return true;
    // Without a unit above it, only a bare statistic or list of samples inherits its parent's meaning.
    if (!own.subject.empty()) return unit(value).dimension == Dimension::time;
  }
  return false;
}

Interval Receipt::interval(Value number) const {
  if (!number.is_integer()) return printed(number);
  const Statistic statistic = name(number).statistic;
  const bool picks_or_adds = statistic == Statistic::none || statistic == Statistic::minimum ||
                             statistic == Statistic::maximum || statistic == Statistic::sum;
  const Unit own = unit(number);
  const bool whole_unit = own.dimension == Dimension::none || own == Unit{Dimension::size, 1};
  return picks_or_adds && whole_unit && !is_time(number) ? Interval::exact(number.number()) : printed(number);
}

const std::vector<Table>& Receipt::tables() const {
  if (!cache_->tables) cache_->tables = find_tables(document);
  return *cache_->tables;
}

bool Receipt::covered(std::string_view family) const {
  return std::find(facts.covered_families.begin(), facts.covered_families.end(), family) !=
         facts.covered_families.end();
}

Result<const Document*> Receipt::neighbour(std::string_view relative_path) const {
  const auto resolved = resolve_path(parent_path(path), relative_path);
  if (!resolved) return fail("it lies outside the audit root", Failure::Kind::outside);
  const auto load = [&]() -> Result<std::unique_ptr<Document>> {
    auto bytes = read_within_limit(source, *resolved, settings);
    if (!bytes) return tl::unexpected(bytes.error());
    read::Reading reading = read::read_stored(source, std::move(*bytes), *resolved, reading_limits(settings));
    if (reading.document->root()) return std::move(reading.document);
    return fail(reading.remarks.empty() ? "it cannot be read" : reading.remarks.back().message);
  };
  auto found = cache_->neighbours.find(*resolved);
  if (found == cache_->neighbours.end()) found = cache_->neighbours.emplace(*resolved, load()).first;
  if (!found->second) return tl::unexpected(found->second.error());
  return found->second->get();
}

}  // namespace benchaudit
