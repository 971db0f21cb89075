#pragma once

#include <variant>

#include "circuit/clear.h"
#include "io/container.h"
#include "runtime/binding.h"

namespace hetool::runtime {

/// One input of an evaluation: an encrypted table (and not a key), or one in the clear.
struct Input {
  std::string file;
  /// From NAME=FILE, or empty.
  std::string label;
  std::variant<io::ContainerReader, Table> content;

  /// Null if it is in the clear.
  [[nodiscard]] const io::ContainerReader* encrypted() const {
    return std::get_if<io::ContainerReader>(&content);
  }
  /// One with no column if it is encrypted.
  [[nodiscard]] ClearInput clear(std::size_t column) const;
};

[[nodiscard]] std::vector<Source> sources_of(const std::vector<Input>& inputs);
[[nodiscard]] std::vector<ClearInput> clear_columns(const std::vector<Input>& inputs,
                                                    const std::vector<ColumnRef>& refs);

}  // namespace hetool::runtime
