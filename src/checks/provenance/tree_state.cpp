#include "checks/provenance/tree_state.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "checks/manifest/ownership.h"
#include "checks/provenance/nearest.h"
#include "checks/provenance/words.h"
#include "util/text.h"

namespace benchaudit::provenance {
namespace {

const BuiltinRule k_dirty({
    .id = "provenance/dirty",
    .severity = Severity::warning,
    .summary = "The run was made in a work tree with uncommitted changes",
    .explanation =
        R"(With `{"commit": "1a2b3c4", "dirty": true}`, or `"1a2b3c4-dirty"`, the commit does not hold the code that ran, so nobody can repeat the run from it. It is a note where the changes are kept as a patch, where the receipt lists them and none is of code, or where the tree is another project's, such as a rival program or a dependency that is patched on purpose. A receipt with no such flag says nothing either way.)",
    .remedy =
        "Commit the changes and run again, or record them as a patch with the digests of the patched files.",
});

const WordList k_dirty_words("provenance.dirty");
const WordList k_clean_words("provenance.clean");
const WordList k_tree_status_words("provenance.tree_status");
const WordList k_work_tree_words("provenance.work_tree");
const WordList k_whole_tree_words("provenance.whole_tree");
const WordList k_not_tree_state_words("provenance.not_tree_state");

/// Whether a flag is set, or a count or a list of changed files is not empty.
std::optional<bool> is_set(Value value) {
  if (value.is_boolean()) return value.is_true();
  if (value.is_integer()) return value.number() > 0;
  if (value.is_array())
    return value.size() == 0 || value.at(0).is_string() ? std::optional(value.size() > 0) : std::nullopt;
  const std::string word = to_lower(trim(value.text()));
  if (word == "true" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "no" || word == "0") return false;
  return std::nullopt;
}

/// "clean", "dirty", or the output of `git status --porcelain`.
std::optional<bool> status_is_dirty(Value value) {
  if (!value.is_string()) return std::nullopt;
  const std::string_view text = trim(value.text());
  if (text.empty() || equals_ignoring_case(text, "clean")) return false;
  const bool lists_a_file =
      text.find_first_not_of("MADRCUT?") <= 2 && text.find_first_not_of("MADRCUT?") == text.find(' ');
  return lists_a_file || equals_ignoring_case(text, "dirty") ? std::optional(true) : std::nullopt;
}

/// `in_context` says that the value is beside a commit, or under a key that speaks of git.
std::optional<bool> says_dirty(const Name& key, Value value, bool in_context) {
  if (key.has(k_tree_status_words)) return value.is_array() ? is_set(value) : status_is_dirty(value);
  const std::optional<bool> set = is_set(value);
  if (key.has(k_clean_words))
    return in_context && set && !value.is_array() ? std::optional(!*set) : std::nullopt;
  // Out of context, `dirty` is also a count of pages, or a parameter of one case among many.
  const bool in_row = value.parent().parent().is_array();
  if (!in_context && (!value.is_boolean() || in_row)) return std::nullopt;
  if (value.is_string() && value.text().empty()) return std::nullopt;
  return set ? set : status_is_dirty(value);
}

/// The words that narrow a flag to a part of the tree, or show it to be about something else.
std::ptrdiff_t other_words_in(const Receipt& receipt, const Name& key) {
  return std::ranges::count_if(key.words, [&](std::string_view word) {
    return !receipt.name(word).is(k_work_tree_words) && !receipt.name(word).is(k_whole_tree_words);
  });
}

bool has_dirty_suffix(Value value) {
  const std::string_view text = value.is_string() ? trim(value.text()) : std::string_view();
  if (text.ends_with("-dirty") || text.ends_with("+dirty") || text.ends_with(".dirty") ||
      text.ends_with("(dirty)"))
    return true;
  return (text.ends_with('+') || text.ends_with('*') || text.ends_with("modified")) &&
         !commit_id_in(text).empty();
}

/// Whether the output of `git status --porcelain` lists only prose, and untracked files that are no code. A
/// run's own results are among those.
bool lists_no_code(Value status) {
  const auto is_harmless = [](std::string_view line) {
    line = trim(line);
    // Git quotes a name that has a space.
    if (line.ends_with('"')) line.remove_suffix(1);
    return line.starts_with("?? ") ? !manifest::is_code(line) && !line.ends_with("src/")
                                   : line.ends_with(".md");
  };
  std::vector<std::string_view> lines = split(trim(status.text()), '\n');
  if (status.is_array()) lines.clear();
  for (const Value line : status) lines.push_back(line.text());
  return !lines.empty() && std::ranges::all_of(lines, is_harmless);
}

/// A section with commits of its own, none of which is this project's by its keys or by the repository.
bool is_of_other_project(const Receipt& receipt, const TreeFlag& flag, const Nearest<RecordedCommit>& commits,
                         bool has_full_history) {
  const Value section = flag.claim.parent();
  const auto near = commits.to(flag.claim);
  if (!section.parent() || near.empty() ||
      !(has_full_history || is_under(receipt, section, k_baseline_words)))
    return false;
  const auto is_beside = [&](const RecordedCommit* commit) { return commit->claim.parent() == section; };
  const auto is_own = [](const RecordedCommit* commit) {
    return commit->surely_own || commit->found != nullptr;
  };
  return std::any_of(near.begin(), near.end(), is_beside) && std::none_of(near.begin(), near.end(), is_own);
}

}  // namespace

std::vector<TreeFlag> tree_flags(const Receipt& receipt, const std::vector<RecordedCommit>& commits) {
  std::vector<TreeFlag> flags;
  std::unordered_set<NodeId> owners;
  for (const RecordedCommit& commit : commits) {
    owners.insert(commit.claim.parent().id());
    if (has_dirty_suffix(commit.claim)) flags.push_back({commit.claim, true});
  }
  const auto is_candidate = [](const Name& key) {
    if (key.has(k_foreign_words) || key.has(k_not_tree_state_words)) return false;
    return key.has(k_dirty_words) || key.has(k_clean_words) || key.has(k_tree_status_words) ||
           key.has(k_surely_commit_words);
  };
  for (const Value value : receipt.members(is_candidate)) {
    const Name& key = receipt.name(value);
    const Name& section = receipt.name(value.parent());
    if (section.has(k_foreign_words)) continue;
    if (key.has(k_dirty_words) || key.has(k_clean_words) || key.has(k_tree_status_words)) {
      const bool in_context = key.has(k_work_tree_words) || section.has(k_work_tree_words) ||
                              owners.contains(value.parent().id());
      const std::ptrdiff_t others = other_words_in(receipt, key);
      // As in `callbacks_mark_dirty`.
      if (others > 1 && !key.has(k_work_tree_words)) continue;
      const std::optional<bool> dirty = says_dirty(key, value, in_context);
      if (dirty && (*dirty || others == 0)) flags.push_back({value, *dirty});
    } else if (has_dirty_suffix(value) && commit_id_in(value.text()).empty()) {
      flags.push_back({value, true});  // `git describe` at a tag: "v1.2-dirty".
    }
  }
  return flags;
}

void report_dirty_trees(Receipt& receipt, const std::vector<TreeFlag>& flags,
                        const std::vector<RecordedCommit>& commits, TreeEvidence evidence) {
  if (flags.empty()) return;
  const Nearest<RecordedCommit> nearest(commits);
  for (const TreeFlag& flag : flags) {
    if (!flag.dirty) continue;
    const bool is_other = is_of_other_project(receipt, flag, nearest, evidence.has_full_history);
    const std::string_view excuse = is_other                 ? "; its commit is not known as this project's"
                                    : evidence.is_patch_kept ? "; the changes are kept as a patch"
                                    : lists_no_code(flag.claim) ? "; none of the files is code"
                                                                : "";
    const std::string_view rest = excuse.empty() ? ", so no commit holds the code that ran" : excuse;
    receipt.ledger.report(k_dirty, flag.claim,
                          {.message = fmt::format("the work tree was dirty (`{}` is {}){}",
                                                  clip(flag.claim.key(), 60), show(flag.claim), rest),
                           .stated = scalar_of(flag.claim),
                           .severity = excuse.empty() ? Severity::warning : Severity::note,
                           .cause = std::string(rest)});
  }
}

}  // namespace benchaudit::provenance
