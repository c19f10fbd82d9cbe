#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include "checks/manifest/names.h"
#include "checks/manifest/placement.h"
#include "checks/manifest/rules.h"
#include "source/file_tree.h"
#include "util/path.h"

namespace benchaudit::manifest {
namespace {

void hash_one(const Source& source, Reference& reference) {
  Pin& pin = reference.pin;
  auto digest = digest_of_file(source, pin.path, pin.algorithm);
  if (!digest) {
    pin.state = digest.error().kind == Failure::Kind::missing ? Pin::State::absent : Pin::State::unreadable;
    return;
  }
  pin.actual = std::move(digest->hex);
  pin.state = pin.actual == pin.stated ? Pin::State::matches : Pin::State::differs;
  reference.actual_size = digest->size;
  if (pin.state == Pin::State::matches || !reference.algorithm_is_guess ||
      reference.certainty == Certainty::tentative)
    return;
  for (const Algorithm other : k_algorithms) {
    if (hex_length(other) != pin.stated.size() ||
        digest_of_file(source, pin.path, other).value_or(FileDigest()).hex != pin.stated)
      continue;
    pin.algorithm = other;
    pin.actual = pin.stated;
    pin.state = Pin::State::matches;
    return;
  }
}

/// Starting threads costs about as much as reading a megabyte or a few dozen files.
bool is_worth_threads(const Source& source, const std::vector<Reference*>& work) {
  constexpr std::size_t k_many_files = 32;
  constexpr std::uint64_t k_many_bytes = std::uint64_t{1} << 20U;
  if (work.size() < 2 || work.size() >= k_many_files) return work.size() >= 2;
  std::uint64_t bytes = 0;
  for (const Reference* reference : work) bytes += source.stat(reference->pin.path).value_or(Entry()).size;
  return bytes >= k_many_bytes;
}

/// Those whose file may be there. A receipt can name a thousand absent files, and each would cost system
/// calls.
std::vector<Reference*> worth_opening(const Source& source, References& references) {
  std::vector<Reference*> work;
  work.reserve(references.size());
  std::optional<std::string_view> folder;
  std::optional<FirstPartFilter> filter;
  for (Reference& reference : references) {
    const std::string_view path = reference.pin.path;
    const std::string_view written = reference.pin.written;
    if (path.empty()) {
      reference.pin.state = Pin::State::unreadable;
      continue;
    }
    const std::string_view rest = path.ends_with(written) && !reference.absolute ? written : file_name(path);
    const std::string_view base = parent_path(path.substr(0, path.size() - rest.size()));
    if (base != folder) filter.emplace(source, std::string(base));
    folder = base;
    if (filter->admits(rest)) work.push_back(&reference);
  }
  return work;
}

void try_other_spellings(Receipt& receipt, Reference& reference) {
  Pin& pin = reference.pin;
  const std::vector<std::string> spellings = other_spellings(receipt.source, pin.path);
  if (spellings.size() > 1) {
    receipt.ledger.refuted(
        k_conflict, pin.claim,
        {.message = fmt::format("no file has exactly the name {}, and {} have it in other Unicode forms",
                                quoted(pin.written), spellings.size())});
    pin.settled = true;
  }
  if (spellings.size() != 1) return;
  pin.path = spellings.front();
  hash_one(receipt.source, reference);
  receipt.ledger.report(
      k_convention, pin.claim,
      {.message = fmt::format("{} is stored under another Unicode form of its name", quoted(pin.written)),
       .cause = "unicode"});
}

void try_forward_slashes(const Receipt& receipt, Reference& reference) {
  const auto path = resolve_path("", with_forward_slashes(reference.pin.path));
  if (!path || !is_within(*path, parent_path(receipt.path)) || !receipt.source.stat(*path)) return;
  reference.pin.path = *path;
  hash_one(receipt.source, reference);
}

}  // namespace

void hash_files(Receipt& receipt, Origin origin, References& references) {
  const Source& source = receipt.source;
  const std::vector<Reference*> work = worth_opening(source, references);
  // The inventory of a long list would otherwise read its folders afterwards, on one thread.
  constexpr std::size_t k_long_list = 1000;
  const bool lists_folders = origin != Origin::receipt && work.size() >= k_long_list;
  if (is_worth_threads(source, work)) {
    tbb::parallel_for(std::size_t{0}, work.size(), [&](std::size_t i) {
      const std::string_view folder = parent_path(work[i]->pin.path);
      if (lists_folders && (i == 0 || folder != parent_path(work[i - 1]->pin.path)))
        remembered_list(source, std::string(folder));
      hash_one(source, *work[i]);
    });
  } else {
    for (Reference* reference : work) hash_one(source, *reference);
  }
  for (Reference& reference : references) {
    if (reference.pin.state != Pin::State::absent) continue;
    if (origin == Origin::list && reference.pin.path.find('\\') != std::string::npos) {
      try_forward_slashes(receipt, reference);
    } else {
      try_other_spellings(receipt, reference);
    }
  }
}

}  // namespace benchaudit::manifest
