#pragma once

#include "os/descriptor.h"

namespace hetool::os {

/// Has the file system set aside a file's first `size` bytes, or refuses with what there is. What the file
/// holds stays. `elsewhere` ends the hint, and says how to choose another disk.
void claim_space(const Descriptor& file, std::uint64_t size, std::string_view elsewhere);

}  // namespace hetool::os
