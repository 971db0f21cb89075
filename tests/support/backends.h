#pragma once

#include <vector>

#include "kernels/backend.h"

namespace hetool::test {

extern const kernels::Backend kEmulatedIfmaBackend;

inline std::vector<const kernels::Backend*> all_backends() {
  std::vector<const kernels::Backend*> backends = kernels::supported_backends();
  backends.push_back(&kEmulatedIfmaBackend);
  return backends;
}

}  // namespace hetool::test
