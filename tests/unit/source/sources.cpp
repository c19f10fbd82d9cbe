#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "source/archive_store.h"
#include "util/file.h"

namespace benchaudit {
namespace {

class ScratchFolder {
 public:
  ScratchFolder() { REQUIRE(mkdtemp(path_.data()) != nullptr); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  const std::string& path() const { return path_; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "benchaudit-XXXXXX";
};

/// A .tar of the files, which counts the passes made over it.
class CountingTar : public SeekableFile {
 public:
  explicit CountingTar(const std::vector<std::pair<std::string, std::string>>& files) {
    for (const auto& [name, content] : files) {
      std::string header(512, '\0');
      const auto put = [&](std::size_t at, const std::string& text) {
        header.replace(at, text.size(), text);
      };
      put(0, name);
      put(124, fmt::format("{:011o}", content.size()));
      put(148, "        0");
      unsigned sum = 0;
      for (const char c : header) sum += static_cast<unsigned char>(c);
      put(148, fmt::format("{:07o}", sum));
      bytes_.append(header).append(content).append((512 - content.size() % 512) % 512, '\0');
    }
    bytes_.append(1024, '\0');
  }

  std::uint64_t size() const override { return bytes_.size(); }
  Result<void> read_at(std::uint64_t offset, std::span<char> into) const override {
    bytes_.copy(into.data(), into.size(), offset);
    return {};
  }
  Result<void> confirm_unchanged() const override {
    ++passes;
    return {};
  }

  mutable int passes = 0;

 private:
  std::string bytes_;
};

void make_first_pass(const SeekableFile& tar, ArchiveStore& store) {
  std::vector<ArchiveStore::FileId> order;
  const auto passed =
      pass_over_archive(tar, [&](const MemberHeader& header, MemberContent content) -> Result<bool> {
        order.push_back(store.add(header, content, UINT64_MAX).value());
        return true;
      });
  REQUIRE(passed.has_value());
  store.expect_order(order);
}

std::string content_of(ArchiveStore& store, ArchiveStore::FileId id) {
  std::string content;
  CHECK(store.stream(id, [&](std::string_view piece) { return (content += piece, true); }).has_value());
  return content;
}

TEST_CASE("digests equal the published test vectors for abc") {
  CHECK(digest_of("abc", Algorithm::md5) == "900150983cd24fb0d6963f7d28e17f72");
  CHECK(digest_of("abc", Algorithm::sha1) == "a9993e364706816aba3e25717850c26c9cd0d89d");
  CHECK(digest_of("abc", Algorithm::sha224).starts_with("23097d223405d822"));
  CHECK(digest_of("abc", Algorithm::sha256).starts_with("ba7816bf8f01cfea"));
  CHECK(digest_of("abc", Algorithm::sha384).starts_with("cb00753f45a35e8b"));
  CHECK(digest_of("abc", Algorithm::sha512).starts_with("ddaf35a193617aba"));
  for (const Algorithm algorithm : k_algorithms)
    CHECK(digest_of("", algorithm).size() == hex_length(algorithm));
}

TEST_CASE("a file that shrinks or grows while it is read is a failure") {
  const ScratchFolder folder;
  const std::string path = folder.path() + "/a.bin";
  for (const std::uintmax_t size : {10'000, 400'000}) {
    REQUIRE(write_atomically(path, std::string(300'000, 'x')).has_value());
    const auto streamed = open_folder(folder.path()).value()->stream("a.bin", [&](std::string_view) {
      std::filesystem::resize_file(path, size);
      return true;
    });
    REQUIRE_FALSE(streamed.has_value());
    CHECK(streamed.error().message == "it changed while it was being read");
  }
}

TEST_CASE("a file is hashed once for each source") {
  const ScratchFolder folder;
  REQUIRE(write_atomically(folder.path() + "/a", "abc").has_value());
  const SourcePtr source = open_folder(folder.path()).value();
  const std::string first = digest_of_file(*source, "a", Algorithm::sha256).value().hex;
  std::filesystem::remove(folder.path() + "/a");
  CHECK(digest_of_file(*source, "a", Algorithm::sha256).value().hex == first);
  CHECK(digest_of_file(*source, "a", Algorithm::md5).error().kind == Failure::Kind::missing);
}

TEST_CASE("an archive takes one pass, and a second for the other algorithms that it names") {
  const std::string binary(200'000, '\0');
  const auto tar = std::make_shared<CountingTar>(std::vector<std::pair<std::string, std::string>>{
      {"a.bin", binary}, {"r.json", "{}"}, {"manifest-md5.txt", ""}, {"manifest-sha512.txt", ""}});
  ArchiveStore store(tar);
  make_first_pass(*tar, store);
  CHECK(content_of(store, 1) == "{}");
  CHECK(store.stream(0, [](std::string_view) { return false; }).has_value());
  CHECK(store.digest(0, Algorithm::sha256).value().hex == digest_of(binary, Algorithm::sha256));
  CHECK(tar->passes == 1);
  for (const Algorithm algorithm : {Algorithm::md5, Algorithm::sha512})
    CHECK(store.digest(0, algorithm).value().hex == digest_of(binary, algorithm));
  CHECK(tar->passes == 2);
  CHECK(content_of(store, 0) == binary);
}

TEST_CASE("text beyond the window costs few passes, forwards or backwards") {
  std::vector<std::pair<std::string, std::string>> files;
  files.reserve(100);
  for (int i = 0; i < 100; ++i) files.emplace_back(std::to_string(i), fmt::format("{:10000}", i));
  for (const std::size_t stride : {1, 99}) {
    const auto tar = std::make_shared<CountingTar>(files);
    ArchiveStore store(tar, 500'000);
    make_first_pass(*tar, store);
    for (std::size_t i = 0; i < files.size(); ++i)
      CHECK(content_of(store, i * stride % 100) == files[i * stride % 100].second);
    CHECK(tar->passes >= 2);
    CHECK(tar->passes <= (stride == 1 ? 2 : 8));
  }
}

}  // namespace
}  // namespace benchaudit
