#include "replay/tensor_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "kernels/kernel.h"
#include "kernels/parallel.h"
#include "source/archive.h"
#include "util/suggest.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

using kernels::Shape;

constexpr std::string_view k_npy_magic = "\x93NUMPY";
constexpr std::size_t k_most_file_axes = 32;
constexpr std::size_t k_longest_header = std::size_t{16} << 20;
constexpr ArchiveLimits k_npz_limits{.members = 1 << 16, .unpacked_bytes = std::uint64_t{1} << 40};

/// A tensor as it lies in a file.
struct Stored {
  const ElementType* type;
  std::string_view data;
  Shape shape;
  bool big_endian = false;
  bool column_major = false;
};

std::uint64_t read_word(std::string_view bytes) {
  std::uint64_t word = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) word = word << 8 | static_cast<unsigned char>(bytes[i]);
  return word;
}

bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::any_of(extensions,
                             [&](std::string_view extension) { return path.ends_with(extension); });
}

std::size_t extent_from(double number) {
  kernels::require(number >= 0 && number <= 0x1p53 && number == std::floor(number),
                   "its header has an invalid size");
  return static_cast<std::size_t>(number);
}

/// What follows the key in a Python literal such as {'descr': '<f4', 'shape': (2, 3), }.
std::string_view npy_field(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::string_view rest = colon == std::string_view::npos ? "" : trim(header.substr(colon + 1));
  if (rest.empty()) throw Error(fmt::format("its .npy header lacks `{}`", key));
  return rest;
}

const ElementType& npy_type(std::string_view code, const ElementType* stated) {
  const ElementType* own = element_type_where(&ElementType::npy_code, code);
  const bool holds_bits = code == "V1" || (own != nullptr && own->is_integer() && own->name != "bool");
  const bool numpy_lacks = stated != nullptr && (stated->name == "bf16" || stated->name.starts_with("fp8"));
  if (holds_bits && numpy_lacks && stated->bytes == (own != nullptr ? own->bytes : 1)) return *stated;
  if (own != nullptr) return *own;
  throw UnsupportedFile(code == "V1" ? "it does not say what its bytes are; add `dtype`, such as fp8_e4m3"
                                     : fmt::format("its element type `{}` is not supported", clip(code, 20)));
}

Stored in_npy(std::string_view bytes, const ElementType* stated) {
  kernels::require(bytes.size() >= 12 && bytes.starts_with(k_npy_magic), "its .npy header is cut off");
  if (bytes[6] < 1 || bytes[6] > 3) throw UnsupportedFile("it is not a .npy file of version 1 to 3");
  const std::size_t start = bytes[6] == 1 ? 10 : 12;
  const std::size_t length = read_word(bytes.substr(8, start - 8));
  kernels::require(length <= bytes.size() - start, "its .npy header is cut off");
  const std::string_view header = bytes.substr(start, length);
  std::string_view code = npy_field(header, "descr");
  if (code[0] == '[') throw UnsupportedFile("it holds records, not numbers");
  code = code.substr(1, code.find(code[0], 1) - 1);
  Stored stored{&npy_type(code.substr(std::min(code.find_first_not_of("<>=|"), code.size())), stated),
                bytes.substr(start + length),
                {},
                code.starts_with('>'),
                contains(header, "True")};
  const std::string_view extents = npy_field(header, "shape");
  for (std::string_view part : split(extents.substr(1, extents.find(')') - 1), ',')) {
    // Python 2 wrote long integers as 8L.
    part = trim(part.substr(0, part.find('L')));
    if (!part.empty()) stored.shape.push_back(extent_from(parse_number(part).value_or(-1)));
  }
  return stored;
}

/// The length of the JSON header, if the bytes start as a .safetensors file does.
std::optional<std::size_t> safetensors_header(std::string_view bytes) {
  const std::uint64_t length = bytes.size() > 9 && bytes[8] == '{' ? read_word(bytes.substr(0, 8)) : 0;
  return length >= 2 && length <= k_longest_header ? std::optional(length) : std::nullopt;
}

Stored in_safetensors(std::string_view bytes, Value entry) {
  const std::string_view data = bytes.substr(8 + *safetensors_header(bytes));
  const std::size_t begin = extent_from(entry["data_offsets"].at(0).number());
  const std::size_t end = extent_from(entry["data_offsets"].at(1).number());
  kernels::require(begin <= end && end <= data.size(), "it is cut off");
  Stored stored{element_type_where(&ElementType::safetensors_code, entry["dtype"].text()),
                data.substr(begin, end - begin)};
  if (stored.type == nullptr)
    throw UnsupportedFile(
        fmt::format("its element type `{}` is not supported", clip(entry["dtype"].text(), 20)));
  for (const Value extent : entry["shape"]) stored.shape.push_back(extent_from(extent.number()));
  return stored;
}

Stored in_raw_dump(std::string_view path, std::string_view bytes, const TensorRequest& request) {
  if (bytes.starts_with("\x89HDF") || bytes.starts_with("GGUF") ||
      has_extension(path, {".h5", ".hdf5", ".mat", ".onnx", ".pb", ".parquet", ".csv", ".txt", ".json", ".gz",
                           ".zst"})) {
    throw UnsupportedFile("it is not a .npy, .npz or .safetensors file, or a raw dump");
  }
  kernels::require(!has_extension(path, {".npy", ".npz", ".safetensors"}),
                   "it does not start as a file of that name must");
  if (request.type == nullptr) throw UnsupportedFile("it is a raw dump, and so needs a `dtype`");
  return {request.type, bytes, request.shape.value_or(Shape{bytes.size() / request.type->bytes})};
}

Shape without_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

/// Where element `index` of a row-major array lies in a column-major one.
std::size_t column_major_index(const Shape& shape, std::size_t index) {
  std::size_t position = 0;
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
    position = position * shape[axis] + index % shape[axis];
  return position;
}

StoredTensor decode(const Stored& stored, const Shape& shape, FunctionRef<void(double)> afford) {
  const double count = kernels::element_count(shape);
  if (count == 0 || stored.shape.size() > k_most_file_axes)
    throw UnsupportedFile(count == 0 ? "it holds no elements" : "it has too many axes");
  const Shape own = without_ones(stored.shape);
  if (kernels::element_count(own) != count || (own.size() > 1 && own != without_ones(shape))) {
    throw Error(fmt::format("it has the shape {}, where {} is needed", kernels::show_shape(stored.shape),
                            kernels::show_shape(shape)));
  }
  const std::size_t width = stored.type->bytes;
  if (static_cast<double>(stored.data.size()) != count * width) {
    throw Error(fmt::format("it holds {} bytes of data, but {} elements of {} take {}", stored.data.size(),
                            show_number(count), stored.type->name, show_number(count * width)));
  }
  afford(count * sizeof(double));
  StoredTensor result{kernels::Tensor(shape), stored.type};
  kernels::in_parallel(result.tensor.size(), 1 << 18, [&](std::size_t begin, std::size_t end) {
    const auto values = result.tensor.span();
    if (!stored.big_endian && !stored.column_major)
      return stored.type->decode(stored.data.data() + begin * width, values.subspan(begin, end - begin));
    for (std::size_t i = begin; i < end; ++i) {
      std::string element(
          stored.data.substr((stored.column_major ? column_major_index(own, i) : i) * width, width));
      if (stored.big_endian) std::reverse(element.begin(), element.end());
      stored.type->decode(element.data(), values.subspan(i, 1));
    }
  });
  return result;
}

template <typename T>
T or_damaged(Result<T> result) {
  if (!result) throw Error("it cannot be read as a .npz file: " + result.error().message);
  return std::move(*result);
}

}  // namespace

TensorFile::TensorFile(std::string_view path, std::string bytes)
    : path_(to_lower(path)), bytes_(std::move(bytes)) {
  if (bytes_.starts_with(k_npy_magic)) return;
  const bool is_zip = bytes_.starts_with("PK\3\4");
  const bool is_pickle = has_extension(path_, {".pt", ".pth", ".pkl", ".pickle", ".ckpt"}) ||
                         (is_zip && contains(std::string_view(bytes_).substr(0, 512), "/data.pkl"));
  if (const auto length = safetensors_header(bytes_)) {
    kernels::require(8 + *length <= bytes_.size(), "its .safetensors header is cut off");
    header_ = read::read_document(bytes_.substr(8, *length), "header.json");
    kernels::require(header_.document->root().is_object(), "its .safetensors header is not JSON");
    for (const Value entry : header_.document->root()) {
      if (entry.key() != "__metadata__") members_.emplace_back(entry.key());
    }
  } else if (is_pickle) {
    throw UnsupportedFile(
        "it is a pickle, which is never loaded because it can run code; save the tensors with "
        "safetensors.torch.save_file or numpy.savez");
  } else if (is_zip) {
    std::vector<std::pair<std::string, std::string>> files;
    files.emplace_back("tensors.zip", std::move(bytes_));
    archive_ = or_damaged(open_archive(memory_source(std::move(files)), "tensors.zip", k_npz_limits));
    for (const Entry& entry : or_damaged(archive_->list(""))) {
      if (entry.name.ends_with(".npy")) members_.push_back(entry.name.substr(0, entry.name.size() - 4));
    }
    if (members_.empty()) throw UnsupportedFile("it is an archive without .npy files");
  }
}

StoredTensor TensorFile::read(const TensorRequest& request, FunctionRef<void(double)> afford) const {
  const auto finish = [&](const Stored& stored) {
    return decode(stored, request.shape.value_or(stored.shape), afford);
  };
  if (!archive_ && !header_.document) {
    kernels::require(request.member.empty(),
                     "it holds one tensor without a name, so `tensor` selects nothing");
    return finish(bytes_.starts_with(k_npy_magic) ? in_npy(bytes_, request.type)
                                                  : in_raw_dump(path_, bytes_, request));
  }
  const std::string member(request.member.empty() && members_.size() == 1 ? members_[0] : request.member);
  if (std::ranges::count(members_, member) == 0) {
    throw Error(fmt::format("it holds {}, {}", clip(join(members_, ", "), 120),
                            member.empty()
                                ? "so `tensor` must name one"
                                : fmt::format("but no `{}`{}", clip(member, 40),
                                              did_you_mean(member, {members_.begin(), members_.end()}))));
  }
  if (header_.document) return finish(in_safetensors(bytes_, header_.document->root()[member]));
  const std::uint64_t size = or_damaged(archive_->stat(member + ".npy")).size;
  afford(static_cast<double>(size));
  const std::string unpacked = or_damaged(archive_->read(member + ".npy", size));
  return finish(in_npy(unpacked, request.type));
}

std::string encode_npy(const kernels::Tensor& tensor) {
  std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': (";
  for (const std::size_t extent : tensor.shape()) header += fmt::format("{},", extent);
  header += "), }";
  // The data starts on a multiple of 64 bytes.
  header.append(63 - (10 + header.size()) % 64, ' ');
  header += '\n';
  std::string bytes(k_npy_magic);
  const auto append = [&](std::uint64_t word, int width) {
    for (int i = 0; i < width; ++i) bytes += static_cast<char>(word >> (8 * i));
  };
  append(1, 2);
  append(header.size(), 2);
  bytes += header;
  bytes.reserve(bytes.size() + 8 * tensor.size());
  for (const double value : tensor) append(std::bit_cast<std::uint64_t>(value), 8);
  return bytes;
}

}  // namespace benchaudit::replay
