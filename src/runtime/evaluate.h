#pragma once

#include <variant>

#include "circuit/program/syntax.h"
#include "circuit/table.h"
#include "runtime/common.h"

namespace hetool::runtime {

/// One input of an evaluation: an encrypted table (and not a key), or one in the clear.
struct Input {
  std::string file;
  /// From NAME=FILE, or empty.
  std::string label;
  std::variant<io::ContainerReader, Table> content;
};

/// The program's circuit, whose inputs take their types from these.
[[nodiscard]] Circuit compile(const program::Program& program, const std::vector<Input>& inputs);

/// All inputs are in the clear. `kept` names columns to pass through.
[[nodiscard]] Table evaluate_in_clear(Circuit circuit, const std::vector<std::string>& kept,
                                      const std::vector<Input>& inputs);

/// Streams the batches through the circuit. It refuses, before it reads any chunk, what would not decrypt.
/// The output's bytes depend only on the circuit and the files. Returns the output's header.
io::Header evaluate(Circuit circuit, const std::vector<std::string>& kept, const io::ContainerReader& key,
                    const std::vector<Input>& inputs, io::OutputFile& output, const Options& options);

}  // namespace hetool::runtime
