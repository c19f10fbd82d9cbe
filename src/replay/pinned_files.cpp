#include "replay/pinned_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "replay/obstacle.h"
#include "replay/rules.h"
#include "source/digest.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

/// To read, hash, unpack or compare it.
constexpr double k_work_per_stored_byte = 20;

Obstacle refusal(const PinnedFile& file, std::string_view why, Severity severity) {
  return {k_pinned_file, file.path, fmt::format("cannot use {}: {}", clip(file.path.text(), 120), why),
          severity};
}

}  // namespace

void PinnedFiles::afford(const PinnedFile& file, double bytes) {
  if (const auto allowed = budget_.charge("", {bytes * k_work_per_stored_byte, bytes}); !allowed)
    throw Obstacle(k_over_budget, file.path, allowed.error().message);
}

void PinnedFiles::open(const PinnedFile& file) {
  const std::string pin = file.sha256 + std::string(file.path.text());
  if (last_ && pin == last_pin_) return;
  last_.reset();
  const auto path = resolve_path(parent_path(receipt_.path), file.path.text());
  if (!path) throw refusal(file, "the path leaves the audit root", Severity::error);
  auto bytes = receipt_.source.stat(*path).and_then([&](const Entry& entry) {
    afford(file, static_cast<double>(entry.size));
    return receipt_.source.read(*path, entry.size);
  });
  if (!bytes) {
    const Failure& why = bytes.error();
    throw refusal(file, why.message,
                  why.kind == Failure::Kind::outside ? Severity::error : Severity::warning);
  }
  if (bytes->starts_with("version https://git-lfs") && contains(*bytes, file.sha256))
    throw refusal(file, "it is a Git LFS pointer; run `git lfs pull`", Severity::warning);
  if (const std::string actual = digest_of(*bytes, Algorithm::sha256); actual != file.sha256)
    throw refusal(file, fmt::format("its SHA-256 is {}, not the stated one", actual), Severity::error);
  last_.emplace(*path, std::move(*bytes));
  last_pin_ = pin;
}

StoredTensor PinnedFiles::load(const PinnedFile& file, std::string_view name,
                               std::optional<kernels::Shape> shape) {
  try {
    open(file);
    const bool by_name = file.member.empty() && std::ranges::count(last_->members(), name) > 0;
    return last_->read({by_name ? name : file.member, file.type, std::move(shape)},
                       [&](double bytes) { afford(file, bytes); });
  } catch (const Obstacle&) {
    throw;
  } catch (const UnsupportedFile& cause) {
    throw refusal(file, cause.what(), Severity::warning);
  } catch (const Error& cause) {
    throw refusal(file, cause.what(), Severity::error);
  }
}

}  // namespace benchaudit::replay
