#pragma once

#include "format/parameter_json.h"

/// Many a flipped bit leaves a parameter file valid. People edit these files too, so what can change an
/// answer has one checksum, and what only tunes the keys has another.
namespace hetool::io {

/// The value of the key `checksums`. It depends on values, and not on how they are written.
[[nodiscard]] Json checksums_of(const Parameters& parameters);

/// For the file that gave these parameters. Refuses a change to their purpose, and tells whether the rest is
/// as it was written. A file without checksums passes.
[[nodiscard]] bool matches_checksums(InputFile& file, const Parameters& parameters);

}  // namespace hetool::io
