#include "runtime/bench/temporary_folder.h"

#include <unistd.h>

#include <cstdlib>

#include "io/descriptor.h"

namespace hetool::runtime::bench {

TemporaryFolder::TemporaryFolder() {
  const std::string parent = io::scratch_folder();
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
