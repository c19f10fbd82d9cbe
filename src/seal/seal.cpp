#include "seal/seal.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "benchaudit/audit.h"
#include "checks/manifest/envelope.h"
#include "report/escape.h"
#include "seal/statement.h"
#include "source/digest.h"
#include "source/file_tree.h"
#include "util/file.h"
#include "util/path.h"

namespace benchaudit::seal {
namespace {

using manifest::k_seal_name;

std::optional<manifest::Key> load_key(const std::string& path) {
  if (path.empty()) return std::nullopt;
  auto key =
      read_file(path).and_then([](const std::string& pem) { return manifest::Key::from_private_pem(pem); });
  if (!key) throw Error(fmt::format("--key {}: {}", path, key.error().message));
  return std::move(*key);
}

void check_room_for_seal(const Source& bundle, bool force) {
  for (const Entry& entry : bundle.list("").value_or(std::vector<Entry>())) {
    if (entry.name != k_seal_name) continue;
    // Writing through a link could replace a file anywhere.
    if (entry.type != Entry::Type::file)
      throw Error(fmt::format("{} is not a regular file; remove it", bundle.display(entry.name)));
    if (!force) throw Error(fmt::format("{} exists; give --force to replace it", bundle.display(entry.name)));
  }
}

std::vector<Subject> hash_bundle(const Source& bundle) {
  auto files = files_below(bundle, "");
  if (!files) throw Error("cannot seal " + files.error().message);
  std::erase(*files, k_seal_name);
  if (files->empty()) throw Error(fmt::format("cannot seal {}: it holds no file", bundle.display("")));
  std::sort(files->begin(), files->end());
  std::vector<Result<FileDigest>> digests(files->size());
  tbb::parallel_for(std::size_t{0}, files->size(), [&](std::size_t i) {
    digests[i] = bundle.compute_digest((*files)[i], Algorithm::sha256);
  });
  std::vector<Subject> subjects;
  subjects.reserve(files->size());
  for (std::size_t i = 0; i < files->size(); ++i) {
    const std::string& name = (*files)[i];
    if (report::valid_utf8(name) != name) digests[i] = fail("its name is not UTF-8");
    if (!digests[i]) {
      throw Error(
          fmt::format("cannot seal {}: {}; a bundle holds only regular files and links to its own files",
                      bundle.display(name), digests[i].error().message));
    }
    subjects.push_back({name, std::move(digests[i]->hex)});
  }
  return subjects;
}

/// The seal that is being replaced has no say, and neither has a baseline: the verdict is of the files.
Report audit_bundle(const std::string& folder, const Source& bundle) {
  Report report = audit({folder}, {.use_baseline = false});
  const std::string old_seal = bundle.display(std::string(k_seal_name));
  std::erase_if(report.receipts, [&](const ReceiptReport& receipt) { return receipt.path == old_seal; });
  return report;
}

std::optional<git::State> git_state(const Source& bundle) {
  auto state = git::state_of(bundle.git_location(), std::string(k_seal_name));
  if (state) return std::move(*state);
  if (state.error().kind == Failure::Kind::missing) return std::nullopt;
  throw Error("cannot record the git commit: " + state.error().message);
}

}  // namespace

Outcome seal_folder(const Request& request) {
  const auto opened = open_folder(request.folder);
  if (!opened) throw Error(fmt::format("cannot seal {}: {}", request.folder, opened.error().message));
  const Source& bundle = **opened;
  const std::optional<manifest::Key> key = load_key(request.private_key);
  check_room_for_seal(bundle, request.force);
  // Hashed first: a file that changes during the audit then breaks the seal, and is not sealed unaudited.
  const std::vector<Subject> subjects = hash_bundle(bundle);
  Outcome outcome{.audit = audit_bundle(request.folder, bundle), .files = subjects.size()};
  outcome.verdict = overall_verdict(outcome.audit);
  if (!request.force && (outcome.verdict <= Verdict::refuted || fails(outcome.audit))) return outcome;

  Result<std::string> text = statement_text(subjects, git_state(bundle), outcome.audit);
  if (key) text = envelope_text(*text, *key);
  if (!text) throw Error(fmt::format("--key {}: {}", request.private_key, text.error().message));
  outcome.path = bundle.display(std::string(k_seal_name));
  if (const auto written = write_atomically(join_path(request.folder, k_seal_name), *text); !written)
    throw Error(fmt::format("cannot write {}: {}", outcome.path, written.error().message));
  return outcome;
}

}  // namespace benchaudit::seal
