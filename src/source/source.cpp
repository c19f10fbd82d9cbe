#include "source/source.h"

#include <fmt/core.h>

#include "source/seekable_file.h"
#include "source/source_cache.h"

namespace benchaudit {
namespace {

class FileInMemory : public SeekableFile {
 public:
  explicit FileInMemory(std::string bytes) : bytes_(std::move(bytes)) {}

  std::uint64_t size() const override { return bytes_.size(); }
  Result<void> read_at(std::uint64_t offset, std::span<char> into) const override {
    bytes_.copy(into.data(), into.size(), offset);
    return {};
  }

 private:
  std::string bytes_;
};

}  // namespace

Source::Source() : cache_(std::make_unique<SourceCache>()) {}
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

Result<std::shared_ptr<const SeekableFile>> Source::open_seekable(const std::string& path) const {
  constexpr std::uint64_t k_most_in_memory = 1'000'000'000;
  auto bytes = read(path, k_most_in_memory);
  if (!bytes) return tl::unexpected(bytes.error());
  return std::make_shared<FileInMemory>(std::move(*bytes));
}

Result<FileDigest> Source::compute_digest(const std::string& path, Algorithm algorithm) const {
  return digest_of_stream(algorithm, [&](PieceSink sink) { return stream(path, sink); });
}

}  // namespace benchaudit
