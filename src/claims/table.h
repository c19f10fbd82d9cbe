// Lists of records and maps of like objects, seen as columns.
#pragma once

#include <string>
#include <vector>

#include "document/document.h"

namespace benchaudit {

struct Column {
  std::vector<KeyId> path;    ///< From a row down to the field; nested objects are flattened.
  std::vector<NodeId> cells;  ///< One per row; `k_no_node` where the row lacks the field.
  Kind kind = Kind::null;     ///< That of most cells that are not null; never `object`.
  std::size_t filled = 0;     ///< The cells of that kind.
};

struct Table {
  Value container;  ///< Missing for rows gathered from several places.
  std::vector<Value> rows;
  std::vector<Column> columns;  ///< In order of first appearance; at most 256.

  Value cell(const Column& column, std::size_t row) const {
    return {rows[row].document(), column.cells[row]};
  }
  /// The column's path, joined with dots.
  std::string label(const Column& column) const;
};

/// Whether two objects, of any documents, have mostly the same keys: the one notion of like rows and like
/// files.
bool are_alike(Value a, Value b);
/// Whether `container` is a list of objects, or an object of two or more objects with mostly the same keys.
bool is_table(Value container);
/// The rows must be objects of one document.
Table make_table(Value container, std::vector<Value> rows);
/// Every table of the document, outer ones first.
std::vector<Table> find_tables(const Document& document);

}  // namespace benchaudit
