#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "circuit/row_mask.h"
#include "compile/integers/lowering.h"
#include "compile/job.h"

namespace hetool::exact {

/// What feeds one input port of a circuit.
struct PortFeed {
  enum class Kind { clear, column, upload_key, upload_bits, upload_counter };

  Kind kind = Kind::clear;
  /// The job's input that is the column, or that lies in the upload.
  std::size_t input = 0;
  /// Which block of each row a counter is for.
  std::size_t block = 0;
  ClearInput clear;
  PaddingFacts padding;

  [[nodiscard]] bool is_encrypted() const { return kind == Kind::column || kind == Kind::upload_key; }
};

/// A circuit, with what feeds each of its input ports. It points into the tables of its job.
struct Wiring {
  Circuit circuit;
  std::vector<PortFeed> ports;
  /// Public columns that a query computes from others.
  std::vector<std::shared_ptr<const Column>> derived;
  bool has_row_mask = false;
  /// No later `eval` can read its outputs.
  bool is_finished_in_clear = false;

  [[nodiscard]] std::vector<PaddingFacts> input_padding() const;
  /// Whether the slots that hold no row would show something in the result.
  [[nodiscard]] bool shows_padding() const;
  [[nodiscard]] Wiring masked(MaskPlace place, std::size_t rows) const;
};

/// These two take the parameters' plaintexts and their cipher, if any. `circuit` stands for the job's own.
[[nodiscard]] Wiring wire_circuit(const compile::Job& job, Circuit circuit, const Plaintexts& plaintexts,
                                  std::string_view cipher);
[[nodiscard]] Wiring wire_query(const compile::Job& job, const std::vector<Form>& forms,
                                const Plaintexts& plaintexts, std::string_view cipher,
                                std::size_t most_gates = integers::kMaxGates);

}  // namespace hetool::exact
