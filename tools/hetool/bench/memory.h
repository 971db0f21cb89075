#pragma once

#include <cstdint>

namespace hetool::bench {

/// The most that the process has had resident since the last reset, or 0 if the system does not tell.
[[nodiscard]] std::uint64_t peak_memory_bytes();

/// Lowers the peak to what is resident now, which includes every buffer that the pool has ever held.
void reset_peak_memory();

}  // namespace hetool::bench
