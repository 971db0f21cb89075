#pragma once

#include <filesystem>

namespace hetool::runtime::bench {

/// A new folder in TMPDIR, for its owner only, that goes with all it holds when the object does.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace hetool::runtime::bench
