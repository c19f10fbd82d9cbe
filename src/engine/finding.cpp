#include "engine/finding.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "util/text.h"

namespace benchaudit::engine {
namespace {

constexpr std::size_t k_excerpt_before = 48;
constexpr std::size_t k_excerpt_after = 72;
constexpr std::size_t k_most_plotted = 200;

bool is_continuation(char c) {
  return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
}

int code_points(std::string_view text) {
  return static_cast<int>(text.size()) -
         static_cast<int>(std::count_if(text.begin(), text.end(), is_continuation));
}

std::size_t token_length(const Ledger::Entry& entry, std::string_view rest) {
  if (entry.detail.offset || entry.at.is_container()) return 1;
  if (entry.at.is_string() || entry.at.is_number())
    return entry.at.text().size() + (rest.starts_with('"') ? 2 : 0);
  return entry.at.is_false() ? 5 : 4;
}

void place(const Document& document, const Ledger::Entry& entry, Finding& finding) {
  const std::string_view text = document.text();
  const std::size_t offset = std::min<std::size_t>(offset_of(entry), text.size());
  const Position position = document.position(static_cast<std::uint32_t>(offset));
  std::size_t start = offset;
  while (start > 0 && text[start - 1] != '\n' &&
         (offset - start < k_excerpt_before || is_continuation(text[start])))
    --start;
  std::size_t end = offset;
  while (end < text.size() && text[end] != '\n' && text[end] != '\r' &&
         (end - offset < k_excerpt_after || is_continuation(text[end])))
    ++end;
  const std::string_view rest = text.substr(offset, end - offset);
  finding.line = position.line;
  finding.column = position.column;
  finding.end_column = position.column + std::max(1, code_points(rest.substr(0, token_length(entry, rest))));
  finding.excerpt = text.substr(start, end - start);
  finding.excerpt_column = position.column - code_points(text.substr(start, offset - start));
}

/// Keeps run order and both extremes, which are what a reader looks for.
std::vector<double> thinned(const std::vector<double>& samples) {
  if (samples.size() <= k_most_plotted) return samples;
  const std::size_t stride = samples.size() / k_most_plotted + 1;
  const auto [least, most] = std::minmax_element(samples.begin(), samples.end());
  std::vector<double> kept;
  for (auto sample = samples.begin(); sample != samples.end(); ++sample) {
    if (static_cast<std::size_t>(sample - samples.begin()) % stride == 0 || sample == least || sample == most)
      kept.push_back(*sample);
  }
  return kept;
}

/// From the rule, the pointer and the content, so that reformatting keeps it and a new wrong value does not.
/// Baselines store it: the recipe must not change.
std::string fingerprint(const Ledger::Entry& entry, std::string_view pointer) {
  const std::string value =
      entry.at.is_container() ? std::string() : fmt::format("{:x}", content_hash(entry.at));
  return fmt::format("{:016x}", stable_hash(fmt::format("{}\n{}\n{}", entry.rule->id, pointer, value)));
}

}  // namespace

Finding make_finding(const Document& document, const Ledger::Entry& entry,
                     const std::vector<Ledger::Entry>& others) {
  Finding finding{.rule = std::string(entry.rule->id),
                  .severity = entry.severity(),
                  .message = entry.detail.message,
                  .pointer = entry.at.pointer(),
                  .stated = entry.detail.stated,
                  .computed = entry.detail.computed,
                  .count = entry.detail.count,
                  .samples = thinned(entry.detail.samples)};
  place(document, entry, finding);
  std::unordered_set<NodeId> seen{entry.at.id()};
  for (const Value value : entry.detail.related) {
    if (value.document() == &document && seen.insert(value.id()).second)
      finding.related.push_back(value.pointer());
  }
  finding.fingerprint = fingerprint(entry, finding.pointer);
  finding.others.reserve(others.size());
  for (const Ledger::Entry& other : others) {
    const std::string pointer = other.at.pointer();
    finding.others.push_back(
        {pointer, document.position(offset_of(other)).line, fingerprint(other, pointer)});
  }
  for (const Value member : entry.detail.members) {
    const std::string pointer = member.pointer();
    finding.others.push_back(
        {pointer, document.position(member.offset()).line, fingerprint({entry.rule, member}, pointer)});
  }
  return finding;
}

}  // namespace benchaudit::engine
