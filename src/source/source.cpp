#include "source/source.h"

#include <fmt/core.h>

#include "source/digest_cache.h"

namespace benchaudit {

Source::Source() : digest_cache_(std::make_unique<DigestCache>()) {}
Source::~Source() = default;

Result<std::string> Source::read(const std::string& path, std::uint64_t limit) const {
  constexpr std::size_t k_parser_padding = 64;
  const auto too_long = [&] {
    return fail(fmt::format("it is larger than the limit of {} bytes", limit), Failure::Kind::over_limit);
  };
  const auto entry = stat(path);
  if (!entry) return tl::unexpected(entry.error());
  if (entry->size > limit) return too_long();
  std::string bytes;
  bytes.reserve(entry->size + k_parser_padding);
  const auto streamed =
      stream(path, [&](std::string_view piece) { return (bytes += piece).size() <= limit; });
  if (!streamed) return tl::unexpected(streamed.error());
  if (bytes.size() > limit) return too_long();
  return bytes;
}

}  // namespace benchaudit
