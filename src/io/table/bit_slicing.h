#pragma once

#include <span>

#include "circuit/table.h"

namespace hetool {

/// The rows that share one word of every bit plane.
constexpr std::size_t kGroupRows = 64;

/// Adds one word to each plane. `values` holds up to `kGroupRows` values of the column's type, one after
/// another, each with its lowest word first.
void append_group(Column& column, std::span<const Word> values);

/// The reverse: fills `values` with the `kGroupRows` values in word `group` of the planes.
void extract_group(const Column& column, std::size_t group, SecretVector<Word>& values);

}  // namespace hetool
