#pragma once

#include <list>
#include <string>

/// What Ctrl-C and its like do: remove the temporary files, and then end the process as they would have.
namespace hetool::os {

/// A signal that was ignored, as under nohup, stays ignored.
void handle_interruptions();

/// For a failure that cannot be thrown: removes the temporary files, and exits with this status.
[[noreturn]] void exit_at_once(int status);

/// Makes a few quick changes to files one step: while it lives, an interruption waits. It may nest, and
/// threads take turns.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

/// Removes a file or an empty folder when it goes, or when the process is interrupted, the newest first.
/// One Uninterrupted should cover making the file and making this.
class Removal {
 public:
  explicit Removal(const std::string& path);
  Removal(const Removal&) = delete;
  Removal& operator=(const Removal&) = delete;
  ~Removal();

  [[nodiscard]] const std::string& path() const { return *path_; }
  void cancel();

 private:
  std::list<std::string>::iterator path_;
};

}  // namespace hetool::os
