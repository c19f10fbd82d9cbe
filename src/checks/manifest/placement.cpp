#include "checks/manifest/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "checks/manifest/names.h"
#include "checks/manifest/rules.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::manifest {
namespace {

const WordList k_implied_folders("manifest.implied_folders");

using Section = std::vector<Reference*>;

class Placer {
 public:
  Placer(Receipt& receipt, Origin origin) : receipt_(receipt), source_(receipt.source), origin_(origin) {
    for (std::string_view folder = parent_path(receipt.path);; folder = parent_path(folder)) {
      bases_.emplace_back(folder);
      if (folder.empty() || is_strict(origin)) break;
    }
  }

  void place_relative(const Section& section) {
    const std::string base = is_strict(origin_) ? bases_.front() : choose_base(section);
    const bool implied = base.size() > bases_.front().size();
    if (implied) {
      receipt_.ledger.report(k_convention, section.front()->pin.claim,
                             {.message = fmt::format("the files named here were found in the subfolder {}",
                                                     quoted(file_name(base))),
                              .cause = base});
    }
    for (Reference* reference : section) {
      Pin& pin = reference->pin;
      pin.path = resolve_path(base, pin.written).value_or("");
      if (is_strict(origin_) && !is_within(pin.path, base)) pin.path.clear();
      if (base != bases_.front() && (implied || !contains(pin.written, "/")))
        reference->doubt = "only its name was found, in another folder";
    }
  }

  void place_absolute(Reference& reference) {
    Pin& pin = reference.pin;
    const auto [known, added] = absolute_.try_emplace(pin.written);
    if (added) known->second = longest_ending(pin);
    std::tie(pin.path, reference.doubt) = known->second;
    reference.absolute = true;
  }

 private:
  struct Vote {
    std::string base;
    std::size_t present = 0;
    std::size_t plausible = 0;  ///< Entries whose first folder is there.
    std::size_t matches = 0;
  };

  bool is_there(const std::string& path) const {
    const auto entry = source_.stat(path);
    return entry ? entry->type != Entry::Type::folder : entry.error().kind != Failure::Kind::missing;
  }

  bool has_digest(const std::string& path, const Pin& pin) const {
    const auto digest = digest_of_file(source_, path, pin.algorithm);
    return digest && digest->hex == pin.stated;
  }

  Vote vote(const std::string& base, const Section& voters, bool with_digests) const {
    Vote vote{base};
    const FirstPartFilter filter(source_, base);
    for (const Reference* reference : voters) {
      const Pin& pin = reference->pin;
      if (!filter.admits(pin.written)) continue;
      const auto path = resolve_path(base, pin.written);
      if (!path) continue;
      if (contains(pin.written, "/")) ++vote.plausible;
      if (!is_there(*path) && other_spellings(source_, *path).empty()) continue;
      ++vote.present;
      if (with_digests && has_digest(*path, pin)) ++vote.matches;
    }
    return vote;
  }

  /// Hashes only if the files are in more than one of the folders.
  Vote best_of(const std::vector<std::string>& bases, const Section& voters) const {
    std::vector<Vote> votes;
    votes.reserve(bases.size());
    for (const std::string& base : bases) votes.push_back(vote(base, voters, false));
    if (std::count_if(votes.begin(), votes.end(), [](const Vote& one) { return one.present > 0; }) > 1) {
      for (Vote& one : votes) one = vote(one.base, voters, true);
    }
    const auto rank = [](const Vote& one) {
      return std::tuple(one.matches > 0, one.present, one.matches, one.plausible);
    };
    return *std::max_element(votes.begin(), votes.end(),
                             [&](const Vote& a, const Vote& b) { return rank(a) < rank(b); });
  }

  std::string choose_base(const Section& section) const {
    constexpr std::size_t k_most_voters = 64;
    Section voters;
    for (std::size_t i = 0; i < section.size(); i += 1 + (section.size() - 1) / k_most_voters)
      voters.push_back(section[i]);
    // A list that fits its own folder is not tried elsewhere, where an old copy could hide a change.
    if (origin_ != Origin::receipt && std::all_of(voters.begin(), voters.end(), [&](const Reference* one) {
          const auto path = resolve_path(bases_.front(), one->pin.written);
          return path && is_there(*path);
        })) {
      return bases_.front();
    }
    Vote best = best_of(bases_, voters);
    if (best.present == 0 && voters.size() < section.size()) best = best_of(bases_, section);
    if (best.present > 0) return best.base;
    const FirstPartFilter beside(source_, bases_.front());
    for (const std::string& name : k_implied_folders.entries()) {
      if (beside.admits(name) && vote(join_path(bases_.front(), name), voters, false).present > 0)
        return join_path(bases_.front(), name);
    }
    return best.base;
  }

  /// The path, and the doubt about it. With no such file, the path is where history should be asked for it.
  std::pair<std::string, std::string_view> longest_ending(const Pin& pin) {
    const std::string whole = resolve_path("", "./" + with_forward_slashes(pin.written)).value_or("");
    while (filters_.size() < bases_.size()) filters_.emplace_back(source_, bases_[filters_.size()]);
    std::string guess;
    constexpr std::size_t k_longest_path = 4096;
    for (std::string_view ending = whole; !ending.empty() && ending.size() <= k_longest_path;) {
      const bool bare = !contains(ending, "/");
      std::vector<std::string> found;
      for (std::size_t i = 0; i < bases_.size(); ++i) {
        if (!filters_[i].admits(ending)) continue;
        std::string path = join_path(bases_[i], ending);
        if (guess.empty() && !bare) guess = path;
        if (is_there(path)) found.push_back(std::move(path));
      }
      const std::string_view doubt = bare ? "only the last part of its absolute path was found" : "";
      if (found.size() > 1 || bare) {
        for (const std::string& path : found)
          if (has_digest(path, pin)) return {path, doubt};
      }
      if (!found.empty() && (!bare || parent_path(found.front()) == bases_.front()))
        return {found.front(), doubt};
      ending = bare ? std::string_view() : ending.substr(ending.find('/') + 1);
    }
    return {guess.empty() ? join_path(bases_.front(), file_name(whole)) : guess, {}};
  }

  Receipt& receipt_;
  const Source& source_;
  Origin origin_;
  std::vector<std::string> bases_;  ///< The receipt's folder, then its parents.
  std::vector<FirstPartFilter> filters_;
  std::map<std::string, std::pair<std::string, std::string_view>> absolute_;
};

}  // namespace

void place(Receipt& receipt, Origin origin, References& references) {
  Placer placer(receipt, origin);
  std::map<std::uint64_t, Section> sections;
  for (Reference& reference : references) {
    if (!is_strict(origin) && is_rooted_elsewhere(reference.pin.written)) {
      placer.place_absolute(reference);
    } else {
      sections[reference.section].push_back(&reference);
    }
  }
  for (const auto& [id, section] : sections) placer.place_relative(section);
}

}  // namespace benchaudit::manifest
