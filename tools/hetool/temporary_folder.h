#pragma once

#include <filesystem>
#include <forward_list>

#include "os/interruption.h"

namespace hetool::cli {

/// A new folder in TMPDIR, for its owner only. It goes when the object does, or at an interruption.
class TemporaryFolder {
 public:
  /// `names` are all the files that it will hold.
  explicit TemporaryFolder(std::initializer_list<const char*> names);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  /// The folder is last.
  std::forward_list<os::Removal> removals_;
};

}  // namespace hetool::cli
