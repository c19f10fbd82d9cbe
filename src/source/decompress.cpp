#include "source/decompress.h"

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>
#undef ZLIB_CONST
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>
#include <span>

namespace benchaudit {

class Decompressor::Codec {
 public:
  struct Step {
    std::size_t written = 0;
    bool ends_member = false;
  };

  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  virtual std::string_view name() const = 0;
  /// Removes what it has used from `input`.
  virtual Result<Step> step(std::string_view& input, std::span<char> output) = 0;
};

namespace {

constexpr std::string_view k_gzip_magic = "\x1f\x8b";
constexpr std::size_t k_output_piece = std::size_t{64} << 10U;

class GzipCodec : public Decompressor::Codec {
 public:
  GzipCodec() {
    constexpr int k_gzip_only = 16 + MAX_WBITS;
    if (inflateInit2(&stream_, k_gzip_only) != Z_OK) throw std::bad_alloc();
  }
  ~GzipCodec() override { inflateEnd(&stream_); }

  std::string_view name() const override { return "gzip"; }

  Result<Step> step(std::string_view& input, std::span<char> output) override {
    const auto offered = static_cast<uInt>(std::min(input.size(), k_output_piece));
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = offered;
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = static_cast<uInt>(output.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_BUF_ERROR && status != Z_STREAM_END)
      return fail(fmt::format("the gzip stream is damaged: {}", stream_.msg ? stream_.msg : zError(status)));
    input.remove_prefix(offered - stream_.avail_in);
    if (status == Z_STREAM_END) inflateReset(&stream_);
    return Step{output.size() - stream_.avail_out, status == Z_STREAM_END};
  }

 private:
  z_stream stream_{};
};

class ZstdCodec : public Decompressor::Codec {
 public:
  ZstdCodec() : context_(ZSTD_createDCtx(), &ZSTD_freeDCtx) {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, k_most_window_bits);
  }

  std::string_view name() const override { return "Zstandard"; }

  Result<Step> step(std::string_view& input, std::span<char> output) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
      return fail(fmt::format("its Zstandard window needs more than 1 GiB of memory; use at most `--long={}`",
                              k_most_window_bits));
    if (ZSTD_isError(status) != 0)
      return fail(fmt::format("the Zstandard stream is damaged: {}", ZSTD_getErrorName(status)));
    input.remove_prefix(from.pos);
    return Step{to.pos, status == 0};
  }

 private:
  static constexpr int k_most_window_bits = 30;
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_;
};

std::unique_ptr<Decompressor::Codec> codec_for(std::string_view head) {
  if (head.starts_with(k_gzip_magic)) return std::make_unique<GzipCodec>();
  return std::make_unique<ZstdCodec>();
}

}  // namespace

bool is_compressed(std::string_view head) {
  // pzstd starts with a skippable frame.
  return head.starts_with(k_gzip_magic) || head.starts_with("\x28\xb5\x2f\xfd") ||
         head.starts_with("\x50\x2a\x4d\x18");
}

Decompressor::Decompressor(std::string_view head, PieceSupply input)
    : codec_(codec_for(head)), input_(std::move(input)), output_(k_output_piece) {}

Decompressor::~Decompressor() = default;

Result<std::string_view> Decompressor::next() {
  while (true) {
    if (pending_.empty()) {
      const auto piece = input_();
      if (!piece || (piece->empty() && between_members_)) return piece;
      pending_ = *piece;
    }
    if (between_members_) {
      // Tape and block devices pad with zeros. Anything else must be a further member.
      pending_.remove_prefix(std::min(pending_.find_first_not_of('\0'), pending_.size()));
      if (pending_.empty()) continue;
    }
    const bool exhausted = pending_.empty();
    const auto step = codec_->step(pending_, output_);
    if (!step) return tl::unexpected(step.error());
    between_members_ = step->ends_member;
    if (step->written > 0) return std::string_view(output_.data(), step->written);
    if (exhausted && !between_members_)
      return fail(fmt::format("the file is cut off: its {} stream ends early", codec_->name()));
  }
}

}  // namespace benchaudit
