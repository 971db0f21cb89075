#include "temporary_folder.h"

#include <unistd.h>

#include <cstdlib>

#include "os/descriptor.h"

namespace hetool::cli {

TemporaryFolder::TemporaryFolder(std::initializer_list<const char*> names) {
  const std::string parent = os::scratch_folder();
  std::string path = parent + "/hetool-XXXXXX";
  const os::Uninterrupted step;
  if (mkdtemp(path.data()) == nullptr)
    os::fail_system("a temporary folder in " + parent + " (TMPDIR chooses where)", "create it");
  path_ = path;
  removals_.emplace_front(path_);
  for (const char* name : names) removals_.emplace_front(path_ / name);
}

}  // namespace hetool::cli
