// Recoverable failures, as values.
#pragma once

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace benchaudit {

struct Failure {
  enum class Kind {
    other,       ///< Unreadable, corrupt or invalid.
    missing,     ///< There is nothing at that path.
    outside,     ///< The path, or a link on it, leaves the audit root.
    over_limit,  ///< Larger than a stated limit.
  };
  std::string message;
  Kind kind = Kind::other;
};

template <typename T>
using Result = tl::expected<T, Failure>;

inline tl::unexpected<Failure> fail(std::string message, Failure::Kind kind = Failure::Kind::other) {
  return tl::unexpected<Failure>(Failure{std::move(message), kind});
}

}  // namespace benchaudit
