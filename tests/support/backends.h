#pragma once

#include <vector>

#include "kernels/backend.h"

namespace hetool::test {

extern const kernels::Backend kEmulatedIfmaBackend;
const kernels::Backend& emulated_wide_backend();

inline std::vector<const kernels::Backend*> all_backends() {
  std::vector<const kernels::Backend*> backends = kernels::supported_backends();
  backends.push_back(&kEmulatedIfmaBackend);
  return backends;
}

inline std::vector<const kernels::Backend*> wide_backends() {
  std::vector<const kernels::Backend*> backends{&kernels::kScalarWideBackend, &emulated_wide_backend()};
  if (const kernels::Backend* native = &kernels::wide_backend(kernels::default_backend());
      native != backends[0])
    backends.push_back(native);
  return backends;
}

}  // namespace hetool::test
