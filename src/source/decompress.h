// gzip and Zstandard streams. libarchive's own filters are not used: they verify no gzip checksum, and they
// refuse the long windows of `zstd --long`.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "util/result.h"

namespace benchaudit {

/// Gives the next piece of a stream, valid until the next call. An empty piece is the end.
using PieceSupply = std::function<Result<std::string_view>()>;

/// Whether a file that starts with `head` is compressed with gzip or Zstandard.
bool is_compressed(std::string_view head);

/// The content of all members or frames of a stream. Its last checksum is verified only when the end is read.
class Decompressor {
 public:
  class Codec;

  /// `head` is the start of the stream, which `input` gives again.
  Decompressor(std::string_view head, PieceSupply input);
  ~Decompressor();

  /// As a `PieceSupply`.
  Result<std::string_view> next();

 private:
  std::unique_ptr<Codec> codec_;
  PieceSupply input_;
  std::string_view pending_;
  std::vector<char> output_;
  bool between_members_ = false;
};

}  // namespace benchaudit
