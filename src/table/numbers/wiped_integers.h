#pragma once

namespace hetool {
inline namespace table {

/// From here on GMP wipes the memory that it gives back, since values in the clear pass through its integers.
/// No exception may pass through GMP, so where memory runs out it calls `give_up`, which ends the process.
void wipe_released_integers(void (*give_up)());

}  // namespace table
}  // namespace hetool
