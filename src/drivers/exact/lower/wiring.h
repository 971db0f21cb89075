#pragma once

#include <memory>

#include "circuit/row_mask.h"
#include "compile/computation.h"
#include "drivers/exact/schedule/dataflow.h"
#include "engine/input.h"

namespace hetool::runtime {

struct EncryptedInput {
  const io::ContainerReader* file = nullptr;
  std::size_t column = 0;
};

/// A public port that takes, batch by batch, a column of an upload or the counters of one of its blocks.
struct UploadInput {
  const io::ContainerReader* file = nullptr;
  std::size_t port = 0;
  std::size_t index = 0;
  bool is_counter = false;
};

/// A circuit, with what feeds each of its input ports. A public port has only `clear`, and an encrypted one
/// the others.
struct Wiring {
  Circuit circuit;
  Binding binding;
  /// Of the inputs.
  io::RowLayout row_layout;
  /// What public columns and uploads have in the slots that hold no row.
  Padding public_padding = Padding::zero;
  std::vector<ClearInput> clear;
  std::vector<EncryptedInput> encrypted;
  plan::InputEstimates estimates;
  /// Public columns that a program computes from others.
  std::vector<std::shared_ptr<const Column>> derived;
  std::vector<UploadInput> uploads;
  bool has_row_mask = false;

  /// For each input port.
  [[nodiscard]] std::vector<PaddingFacts> input_padding() const;
  /// Whether the slots that hold no row would show something in the result.
  [[nodiscard]] bool needs_row_mask() const;
  [[nodiscard]] Wiring masked(MaskPlace place) const;
};

/// The circuits that may do the computation on these inputs, to which they keep pointers. There are several
/// only for a netlist, by falling depth. `kept` names columns to pass through.
[[nodiscard]] std::vector<Wiring> wire_up(const Computation& computation,
                                          const std::vector<std::string>& kept,
                                          const std::vector<Input>& inputs, const Parameters& parameters);

}  // namespace hetool::runtime
