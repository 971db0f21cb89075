#pragma once

#include <string>
#include <variant>

#include "format/container.h"
#include "table/clear_input.h"

namespace hetool::engine {

/// One input of an evaluation: an encrypted table or an upload, or a table in the clear.
struct Input {
  std::string file;
  /// From NAME=FILE, or empty.
  std::string label;
  std::variant<format::ContainerReader, Table> content;
  /// From --public. Under --clear, any other table stands for an encrypted one.
  bool is_public = false;

  /// Null if it is in the clear.
  [[nodiscard]] const format::ContainerReader* encrypted() const {
    return std::get_if<format::ContainerReader>(&content);
  }
  /// It has no column if the input is encrypted.
  [[nodiscard]] ClearInput clear(std::size_t column) const {
    const auto* table = std::get_if<Table>(&content);
    return table != nullptr ? ClearInput{&table->columns[column], table->rows} : ClearInput{};
  }
};

/// Where one input column of a job comes from: a column of a file, or else one in the clear.
struct Feed {
  const format::ContainerReader* file = nullptr;
  std::size_t column = 0;
  ClearInput clear;

  /// A table of one row is read again for each batch: keeping it would cost more memory than reading costs
  /// time.
  [[nodiscard]] std::size_t batch_for(std::size_t batch) const {
    return file->header().rows() == 1 ? 0 : batch;
  }
  [[nodiscard]] rlwe::Ciphertext read(std::size_t batch, std::size_t wire, std::size_t plain_prime) const {
    return file->read_ciphertext(file->layout().position(batch_for(batch), column, wire, plain_prime));
  }
};

}  // namespace hetool::engine
