#include "base/core_dumps.h"

#include <sys/prctl.h>
#include <sys/resource.h>

#include <cerrno>
#include <system_error>

namespace hetool {

void forbid_core_dumps() {
  const auto require_success = [](int status) {
    if (status != 0) throw std::system_error(errno, std::generic_category(), "cannot turn off core dumps");
  };
  const rlimit nothing{.rlim_cur = 0, .rlim_max = 0};
  require_success(setrlimit(RLIMIT_CORE, &nothing));
  // The limit does not hold where the kernel pipes cores to a program, as it does for systemd and apport.
  require_success(prctl(PR_SET_DUMPABLE, 0UL, 0UL, 0UL, 0UL));
}

}  // namespace hetool
