// Compares a stated digest with a file as git stores it, which need not be the file as it was checked out.
#pragma once

#include <string>
#include <string_view>

#include "git/repository.h"
#include "source/digest.h"

namespace benchaudit::git {

enum class Match {
  none,
  exact,
  line_endings,  ///< The digest is of the same text with CRLF, as a checkout may write it.
  lfs_pointer,   ///< Git stores a Git LFS pointer to content with that digest.
};

/// The digests that one stored file can stand for.
struct Digests {
  std::string stored;
  std::string with_crlf;  ///< Empty for a binary file.
  std::string lfs_oid;    ///< The SHA-256 in a Git LFS pointer; empty for any other file.

  Match match(std::string_view hex) const;
};

Digests digests_of(std::string_view bytes, Algorithm algorithm);

/// What .gitattributes has a checkout do to a file.
struct Conversion {
  bool to_crlf = false;
  bool rewritten = false;  ///< By a filter, `$Id$` or an encoding, so that its digest cannot be known.
};

/// Thread-safe.
class Contents {
 public:
  explicit Contents(const Repository& repository) : repository_(repository) {}

  /// Each stored file is hashed once.
  const Result<Digests>& digests(const ObjectId& blob, Algorithm algorithm) const;
  Conversion conversion(const Commit& commit, const std::string& path) const;

 private:
  const Repository& repository_;
  Memo<std::string, Result<Digests>> digests_;
};

}  // namespace benchaudit::git
