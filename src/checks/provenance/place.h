// The repository that a file of a source belongs to.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "claims/receipt.h"
#include "git/session.h"

namespace benchaudit::provenance {

/// The repository cannot be opened, or an object in it cannot be read. It ends one question, not the audit.
class UnreadableHistory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename T>
T readable(Result<T> result) {
  if (!result) throw UnreadableHistory(result.error().message);
  return std::move(*result);
}

struct Place {
  git::SessionPtr session;
  git::History history;  ///< Of HEAD, or of the revision under audit.
  std::string top;       ///< In the source: the top of a submodule, or "".
  std::string prefix;    ///< In the repository: the source's root, or "".
  bool is_work_tree = true;

  const git::Repository& repository() const { return session->repository(); }
  /// A path of the source as the repository has it; nothing if it lies outside.
  std::optional<std::string> tracked_path(const std::string& path) const;
};

/// The innermost repository that holds `folder`; nothing if there is none, or it has no commit yet. Throws
/// `UnreadableHistory`.
std::optional<Place> place_of(const Receipt& receipt, std::string_view folder);

}  // namespace benchaudit::provenance
