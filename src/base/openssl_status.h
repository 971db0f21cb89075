#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace hetool {

/// OpenSSL's functions return 1 for success. `action` completes "OpenSSL could not".
inline void check_openssl(int status, std::string_view action) {
  if (status != 1) throw Error(ExitCode::system_failure, "OpenSSL could not " + std::string(action));
}

}  // namespace hetool
