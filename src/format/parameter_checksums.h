#pragma once

#include "format/parameter_json.h"
#include "os/input_file.h"

/// Many a flipped bit leaves a parameter file valid. People edit these files too, so what can change an
/// answer has one checksum, and what only tunes the keys has another.
namespace hetool::format {

/// The value of the key `checksums`. It depends on values, and not on how they are written.
[[nodiscard]] Json checksums_of(const Json& file);

/// Refuses a change to the purpose of a valid file, and tells whether the rest is as it was written. A file
/// without checksums passes.
[[nodiscard]] bool matches_checksums(os::InputFile& file);

}  // namespace hetool::format
