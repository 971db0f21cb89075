#pragma once

#include <set>
#include <tuple>
#include <variant>

#include "circuit/clear.h"
#include "compile/binding.h"
#include "engine/destination.h"
#include "format/container.h"

namespace hetool::runtime {

/// One input of an evaluation: an encrypted table or an upload, or a table one in the clear.
struct Input {
  std::string file;
  /// From NAME=FILE, or empty.
  std::string label;
  std::variant<io::ContainerReader, Table> content;
  /// From --public. Under --clear, any other table stands for an encrypted one.
  bool is_public = false;

  /// Null if it is in the clear.
  [[nodiscard]] const io::ContainerReader* encrypted() const {
    return std::get_if<io::ContainerReader>(&content);
  }
  /// One with no column if it is encrypted.
  [[nodiscard]] ClearInput clear(std::size_t column) const;
};

[[nodiscard]] std::vector<Source> sources_of(const std::vector<Input>& inputs);
/// The same, but a public table of one row is a set of constants, which fold into the gates.
[[nodiscard]] std::vector<Source> sources_with_constants(const std::vector<Input>& inputs);
[[nodiscard]] std::vector<ClearInput> clear_columns(const std::vector<Input>& inputs,
                                                    const std::vector<ColumnRef>& refs);

void require_encrypted(const Binding& binding, const std::vector<Input>& inputs);

/// By file, column and wire.
using LoadedWires = std::set<std::tuple<const io::ContainerReader*, std::size_t, std::size_t>>;
/// A damaged file is refused even where the damage is in what this run does not read: other wires, batches
/// that an earlier run did, or the key of a run with no work. A shard looks only at its own batches of a
/// table.
void verify_unread_chunks(const std::vector<Input>& inputs, const io::ContainerReader& key,
                          const LoadedWires& loaded, const Destination& destination);

}  // namespace hetool::runtime
