// One reading of an archive from front to back, through libarchive.
#pragma once

#include <cstdint>
#include <string>

#include "source/decompress.h"
#include "source/seekable_file.h"
#include "source/source.h"

namespace benchaudit {

struct MemberHeader {
  std::size_t position = 0;  ///< Among all members, from 0.
  std::string name;          ///< As stored.
  Entry::Type type = Entry::Type::file;
  std::string target;  ///< Of a symbolic link; for a file, the earlier member that it is a hard link to.
  std::uint64_t declared_size = 0;
};

/// Hands the current member's content to a sink.
using MemberContent = FunctionRef<Result<void>(PieceSink)>;
/// Returns whether the pass goes on.
using MemberVisitor = FunctionRef<Result<bool>(const MemberHeader&, MemberContent)>;

Result<void> pass_over_archive(const SeekableFile& file, MemberVisitor visit);

/// The content of a file that `is_compressed`; `over_limit` once it is longer than `limit`.
Result<void> stream_decompressed(const SeekableFile& file, std::uint64_t limit, PieceSink sink);

}  // namespace benchaudit
