// Views of matrices, and their product.
#pragma once

#include <cstddef>

namespace benchaudit::kernels {

/// One of the two steps is 1.
struct Matrix {
  Matrix(const double* data, std::size_t rows, std::size_t columns)
      : data(data), rows(rows), columns(columns), row_step(columns) {}

  double operator()(std::size_t row, std::size_t column) const {
    return data[row * row_step + column * column_step];
  }

  Matrix transposed() const {
    Matrix view(data, columns, rows);
    view.row_step = column_step;
    view.column_step = row_step;
    return view;
  }

  Matrix part(std::size_t row, std::size_t column, std::size_t height, std::size_t width) const {
    Matrix view = *this;
    view.data += row * row_step + column * column_step;
    view.rows = height;
    view.columns = width;
    return view;
  }

  const double* data;
  std::size_t rows;
  std::size_t columns;
  std::size_t row_step;
  std::size_t column_step = 1;
};

/// c = alpha a b, or c += alpha a b.
struct Product {
  Matrix a;
  Matrix b;
  double* c;
  double alpha = 1;
  bool accumulate = false;
};

using Multiply = void (*)(const Product&);

void multiply_plain(const Product& product);

}  // namespace benchaudit::kernels
