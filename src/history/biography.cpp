#include "history/biography.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "checks/manifest/origin.h"
#include "checks/provenance/run_date.h"
#include "checks/provenance/value_changes.h"
#include "claims/limits.h"
#include "engine/watched_source.h"
#include "git/revision_source.h"
#include "history/neighbourhood.h"
#include "util/path.h"

namespace benchaudit::history {
namespace {

constexpr std::size_t k_most_listed_values = 1000;

Step step_at(const git::Commit& commit, Event event, std::string path) {
  return {commit.id.hex(), provenance::utc_text(commit.committed), commit.author, commit.subject, event,
          std::move(path)};
}

Event event_of(const Writing& writing) {
  const git::Change& change = *writing.change;
  if (!change.after) return Event::deleted;
  if (writing.renamed) return Event::renamed;
  if (change.commit->cut_off) return Event::first_seen;
  return std::any_of(change.before.begin(), change.before.end(),
                     [](const git::Item& item) { return static_cast<bool>(item); })
             ? Event::changed
             : Event::added;
}

void list_values(Step& step, Value before, Value after) {
  const auto changes = provenance::value_changes(before, after);
  step.value_count = changes.size();
  for (const auto& [was, is] : std::span(changes).first(std::min(changes.size(), k_most_listed_values)))
    step.values.push_back({(is ? is : was).pointer(), scalar_of(was), scalar_of(is)});
}

void for_each_isolated(std::size_t count, FunctionRef<void(std::size_t)> work) {
  // While an audit waits for its own parallel work, its thread must not start on another.
  tbb::parallel_for(std::size_t{0}, count,
                    [&](std::size_t i) { tbb::this_task_arena::isolate([&] { work(i); }); });
}

class Biographer {
 public:
  Biographer(const Setting& setting, const std::vector<Writing>& writings)
      : setting_(setting), writings_(writings) {}

  std::vector<Step> write() && {
    for (const Writing& writing : writings_)
      steps_.emplace(writing.change->position,
                     step_at(*writing.change->commit, event_of(writing), writing.path));
    for_each_isolated(writings_.size(), [&](std::size_t i) { audit_writing(writings_[i]); });
    const std::vector<const git::Change*> others = add_evidence_steps();
    name_evidence();
    for_each_isolated(others.size(), [&](std::size_t i) {
      audit(steps_.at(others[i]->position), git::open_commit(setting_.session, *others[i]->commit), {});
    });
    std::vector<Step> told;
    for (auto& [position, step] : steps_) {
      if (!told.empty() && step.verdict && told.back().verdict != step.verdict)
        step.turned_from = told.back().verdict;
      if (step.event != Event::evidence_changed || step.turned_from) told.push_back(std::move(step));
    }
    return told;
  }

 private:
  void audit(Step& step, const SourcePtr& source, const std::function<void(Receipt&)>& inspect) const {
    const ReceiptReport report =
        *setting_.auditor.audit({neighbourhood_of(source, step.path), step.path, true}, inspect).report;
    step.verdict = report.verdict;
    if (!report.findings.empty() && report.findings.front().severity != Severity::note)
      step.worst = report.findings.front();
  }

  void audit_writing(const Writing& writing) {
    const git::Change& change = *writing.change;
    if (!change.after) return;
    // Damage must not pass for a receipt that was unreadable at the time.
    if (change.after.is_file()) stored_bytes(change.after);
    Step& step = steps_.at(change.position);
    const auto watched = std::make_shared<engine::WatchedSource>(
        git::open_commit(setting_.session, *change.commit),
        [&](const std::string& path, engine::WatchedSource::Use use) {
          if (use == engine::WatchedSource::Use::file && path != writing.path) depend_on(path);
        });
    read::Reading before;
    if (step.event == Event::changed && change.before.front().is_file())
      before = read::read_document(stored_bytes(change.before.front()), writing.path,
                                   reading_limits(setting_.auditor.settings()));
    audit(step, watched, [&](const Receipt& receipt) {
      if (before.document && before.document->root() && receipt.root())
        list_values(step, before.document->root(), receipt.root());
      for (const Pin& pin : receipt.facts.pins) {
        if (pin.is_artifact || pin.path.empty() || read::has_receipt_name(pin.path)) continue;
        const std::lock_guard lock(mutex_);
        source_digests_[pin.path].emplace(pin.algorithm, pin.stated);
      }
      // A list of files can be refuted by any file that appears in its folder.
      if (manifest::origin_of(receipt) != manifest::Origin::receipt)
        depend_on(std::string(parent_path(receipt.path)));
    });
  }

  std::string stored_bytes(const git::Item& file) const {
    std::string bytes;
    const auto read =
        setting_.session->repository().read_blob(file.id, [&](std::string_view content) { bytes = content; });
    if (!read) throw Error(read.error().message);
    return bytes;
  }

  void depend_on(const std::string& path) {
    const std::lock_guard lock(mutex_);
    evidence_.insert(path);
  }

  /// The changes to a file that could turn the verdict. Code moves on in most commits, and all versions that
  /// lack the pinned digest are alike to the receipt.
  std::vector<const git::Change*> telling_changes(const std::string& path) const {
    std::vector<const git::Change*> changes;
    const std::size_t start = writings_.front().change->position;
    if (const auto pinned = source_digests_.find(path); pinned != source_digests_.end()) {
      for (const auto& [algorithm, digest] : pinned->second)
        setting_.sources.add_turns(path, algorithm, digest, changes);
      std::erase_if(changes, [&](const git::Change* change) { return change->position <= start; });
    } else {
      for (const git::Change& change : git::changes_after(must_read(setting_.history.changes(path)), start))
        changes.push_back(&change);
    }
    return changes;
  }

  /// Returns the changes that got a step of their own.
  std::vector<const git::Change*> add_evidence_steps() {
    std::vector<const git::Change*> added;
    const git::Repository& repository = setting_.session->repository();
    for (const std::string& path : evidence_) {
      for (const git::Change* change : telling_changes(path)) {
        const auto& [position, latest] = *std::prev(steps_.upper_bound(change->position));
        // On a side branch the receipt may not exist yet.
        if (position == change->position ||
            !repository.item(*change->commit, latest.path).value_or(git::Item()))
          continue;
        steps_.emplace(change->position, step_at(*change->commit, Event::evidence_changed, latest.path));
        added.push_back(change);
      }
    }
    return added;
  }

  void name_evidence() {
    for (const std::string& path : evidence_) {
      const auto changes = must_read(setting_.history.changes(path));
      for (auto step = std::next(steps_.begin()); step != steps_.end() && !changes.empty(); ++step) {
        const auto from = git::changes_after(changes, step->first - 1);
        if (!from.empty() && from.front().position == step->first &&
            from.front().after.type != git::Item::Type::folder)
          step->second.evidence.push_back(path);
      }
    }
  }

  const Setting& setting_;
  const std::vector<Writing>& writings_;
  std::map<std::size_t, Step> steps_;  ///< By the commit's place in the log.
  std::mutex mutex_;
  std::set<std::string> evidence_;
  std::map<std::string, std::set<std::pair<Algorithm, std::string>>> source_digests_;
};

}  // namespace

std::vector<Step> steps_of(const Setting& setting, const std::vector<Writing>& writings) {
  return writings.empty() ? std::vector<Step>() : Biographer(setting, writings).write();
}

}  // namespace benchaudit::history
