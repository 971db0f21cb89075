#pragma once

namespace hetool {

/// From here on GMP wipes the memory that it gives back, since values in the clear pass through its integers.
void wipe_released_integers();

}  // namespace hetool
