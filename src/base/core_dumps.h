#pragma once

namespace hetool {

/// From here on the process leaves no core dump, and its user's other processes cannot attach to it or read
/// its memory. Call it before a secret is made or read; calling it again does no harm.
void forbid_core_dumps();

}  // namespace hetool
