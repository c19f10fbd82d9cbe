#include "checks/suspicious/work.h"

#include <algorithm>

#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

/// A larger `size` of a matrix counts its elements or its bytes.
constexpr double k_longest_side = 32768;
constexpr int k_keys_that_name_a_row = 2;
constexpr std::size_t k_longest_name = 80;

/// Whether a text of the row, or a key above it, has a word of the list.
bool is_called(const Receipt& receipt, Value row, std::string_view list) {
  const auto says_so = [&](const Name& name) { return has_word(name.words, list); };
  return under_key(receipt, row, k_keys_that_name_a_row, says_so) || Fields(row).find([&](Value field) {
    return field.is_string() && says_so(receipt.name(field.text().substr(0, k_longest_name)));
  });
}

/// The sizes that a row states under one letter each, or as a shape.
struct Dimensions {
  double product = 1;
  int count = 0;

  void add(double size) {
    product *= size;
    ++count;
  }
};

double terms_of_matrix_product(const Receipt& receipt, Value row, const Dimensions& letters, double size) {
  if (letters.count == 3) return letters.product;
  if (letters.count > 0 || !is_called(receipt, row, "word.matrix_product") ||
      is_called(receipt, row, "word.sparse"))
    return 0;
  Dimensions shape;
  for (const Value side : row["shape"]) shape.add(side.number());
  if (shape.count == 3 && shape.product > 0) return shape.product;
  return size <= k_longest_side ? size * size * size : 0;
}

}  // namespace

bool is_whole_time(const Receipt& receipt, Value field) {
  const Name& key = receipt.name(field);
  return field.is_number() && key.unit.dimension == Dimension::time &&
         (key.statistic == Statistic::none || is_level(key.statistic)) && !key.has(words::k_incidental) &&
         !key.has(words::k_shared) && !has_word(key.words, "word.partial_time");
}

Work work_of(const Receipt& receipt, Value row) {
  Work work;
  Dimensions letters;
  double size = is_decimal(row.key()) ? parse_number(row.key()).value_or(0) : 0;
  for (const Value field : Fields(row)) {
    if (!(field.number() > 0)) continue;
    const Name& key = receipt.name(field);
    if (key.is(words::k_flop_count)) {
      work.operations = field.number();
    } else if (key.is(words::k_bytes_moved)) {
      work.bytes = field.number();
    } else if (key.unit.dimension == Dimension::size) {
      // Beside anything but a copy, this may be the size of a table of which one entry is read.
      if (key.starts_with(words::k_problem_size) && is_called(receipt, row, "word.copy"))
        work.bytes = field.number() * key.unit.scale;
      if (key.is(words::k_problem_size)) work.items = field.number();
    } else if (field.is_integer() && key.is(words::k_problem_size)) {
      if (field.key().size() == 1) letters.add(field.number());
      size = std::max(size, field.number());
    }
  }
  const double terms = terms_of_matrix_product(receipt, row, letters, size);
  // `elements` beside `bytes` is one size told twice.
  work.items = std::max(
      {work.items, work.operations, work.bytes, size, terms, letters.count > 0 ? letters.product : 0});
  if (work.operations == 0) work.operations = 2 * terms;
  return work;
}

bool takes_constant_time(const Receipt& receipt, Value row) {
  return is_called(receipt, row, "word.constant_time");
}

}  // namespace benchaudit::suspicious
