#include "runtime/bench/temporary_folder.h"

#include <unistd.h>

#include <cstdlib>

#include "io/descriptor.h"

namespace hetool::runtime::bench {

TemporaryFolder::TemporaryFolder() {
  // Ciphertexts fill gigabytes, and /tmp is often held in memory.
  const char* chosen = std::getenv("TMPDIR");
  const char* usual = access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
  const std::string parent = chosen != nullptr && *chosen != '\0' ? chosen : usual;
  std::string path = parent + "/hetool-XXXXXX";
  if (mkdtemp(path.data()) == nullptr)
    io::fail_system("a temporary folder in " + parent + " (TMPDIR chooses where)", "create it");
  path_ = path;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace hetool::runtime::bench
