#pragma once

#include "drivers/exact/lower/wiring.h"

/// The evaluator's side of transciphering.
namespace hetool::runtime {

/// Puts the cipher before the circuit, if any of its inputs is an upload. It keeps a pointer to the key.
void strip_uploads(Wiring& wiring, const io::ContainerReader& key);

/// Reads what the uploads give to one batch, and points their entries of `clear` to the result.
[[nodiscard]] std::vector<Column> read_uploads(const Wiring& wiring, const io::RowLayout::Batch& batch,
                                               std::vector<ClearInput>& clear);

}  // namespace hetool::runtime
