#include "packs/pack_set.h"

#include <algorithm>
#include <deque>
#include <mutex>

#include "packs/pack_reader.h"
#include "packs/run.h"
#include "util/embedded.h"

namespace benchaudit::packs {
namespace {

const RuleBook& builtin_book();

class BuiltinPack {
 public:
  explicit BuiltinPack(const EmbeddedFile& embedded)
      : file("rules/" + std::string(embedded.path)), text(embedded.text) {}

  const Match& match() const {
    std::call_once(match_read_, [&] { match_ = read_builtin_match(file, text); });
    return match_;
  }

  const Pack& pack() const {
    std::call_once(pack_read_, [&] { pack_ = read_builtin_pack(file, text, book_); });
    return pack_;
  }

  const std::string file;
  const std::string_view text;

 private:
  mutable std::once_flag match_read_, pack_read_;
  mutable Match match_;
  mutable Pack pack_;
  mutable RuleBook book_{&builtin_book};
};

const std::deque<BuiltinPack>& builtin_packs() {
  static const std::deque<BuiltinPack> packs = [] {
    std::deque<BuiltinPack> all;
    for (const EmbeddedFile& file : embedded_files()) {
      if (file.path.starts_with("packs/")) all.emplace_back(file);
    }
    return all;
  }();
  return packs;
}

const RuleBook& builtin_book() {
  static const auto book = [] {
    auto rules = std::make_unique<RuleBook>();
    for (const BuiltinPack& pack : builtin_packs()) read_builtin_rules(pack.file, pack.text, *rules);
    return rules;
  }();
  return *book;
}

bool fits(const Match& match, const Document& document) {
  const auto found = [&](const Selector& selector) { return bool(select_first(selector, document.root())); };
  return (match.formats.empty() ||
          std::find(match.formats.begin(), match.formats.end(), document.format()) != match.formats.end()) &&
         std::all_of(match.has.begin(), match.has.end(), found) &&
         (match.any.empty() || std::any_of(match.any.begin(), match.any.end(), found)) &&
         std::none_of(match.lacks.begin(), match.lacks.end(), found);
}

/// Whether some item has one of the fields. The root is an item of every document, so it shows nothing.
bool has_subject(const Scope& scope, const Document& document) {
  if (scope.fields.empty()) return !scope.each.steps.empty() && select_first(scope.each, document.root());
  for (const Value item : select(scope.each, document.root())) {
    const auto found = [&](const Selector& field) { return bool(select_first(field, item)); };
    if (std::any_of(scope.fields.begin(), scope.fields.end(), found)) return true;
  }
  return false;
}

/// Without `[match]`, a pack is for the receipts in which it has something to check.
bool fits(const Pack& pack, const Document& document) {
  if (pack.match) return fits(*pack.match, document);
  const auto applies = [&](const Scope& scope) { return has_subject(scope, document); };
  return std::any_of(pack.checks.begin(), pack.checks.end(), applies) ||
         std::any_of(pack.replays.begin(), pack.replays.end(), applies) ||
         std::any_of(pack.failures.begin(), pack.failures.end(), applies) ||
         std::any_of(pack.series.begin(), pack.series.end(), applies);
}

/// A pack that names no shape at all, such as one `holds` on the root, is for every receipt.
bool is_universal(const Pack& pack) {
  const auto at_root = [](const Scope& scope) { return scope.fields.empty() && scope.each.steps.empty(); };
  return !pack.match && !pack.checks.empty() && std::all_of(pack.checks.begin(), pack.checks.end(), at_root);
}

}  // namespace

struct PackSet::Packs {
  bool with_builtin = true;
  RuleBook book{&builtin_book};
  std::vector<Pack> user;

  std::vector<const Pack*> recognising(const Document& document, bool with_universal) const {
    std::vector<const Pack*> found;
    if (with_builtin) {
      for (const BuiltinPack& builtin : builtin_packs()) {
        if (fits(builtin.match(), document)) found.push_back(&builtin.pack());
      }
    }
    for (const Pack& pack : user) {
      if (fits(pack, document) || (with_universal && is_universal(pack))) found.push_back(&pack);
    }
    return found;
  }
};

PackSet::PackSet(bool with_builtin, const std::vector<PackFile>& user_packs)
    : packs_(std::make_unique<Packs>()) {
  packs_->with_builtin = with_builtin;
  for (const PackFile& file : user_packs)
    packs_->user.push_back(read_user_pack(file.name, file.text, packs_->book));
}

PackSet::~PackSet() = default;

bool PackSet::recognises(const Document& document) const {
  return !packs_->recognising(document, false).empty();
}

void PackSet::run(Receipt& receipt) const {
  for (const Pack* pack : packs_->recognising(receipt.document, true)) run_pack(*pack, receipt);
}

std::vector<const Rule*> PackSet::rules() const {
  std::vector<const Rule*> all = packs_->book.rules();
  if (packs_->with_builtin) {
    const std::vector<const Rule*> builtin = builtin_book().rules();
    all.insert(all.end(), builtin.begin(), builtin.end());
    return all;
  }
  // A user's check may name the rule of a built-in pack that is switched off.
  for (const Pack& pack : packs_->user) {
    for (const Check& check : pack.checks) {
      if (find_builtin_rule(check.rule->id) == nullptr &&
          std::find(all.begin(), all.end(), check.rule) == all.end())
        all.push_back(check.rule);
    }
  }
  return all;
}

}  // namespace benchaudit::packs
