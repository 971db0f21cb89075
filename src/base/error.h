#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace hetool {

/// The process's exit statuses. Scripts rely on these numbers.
enum class ExitCode {
  success = 0,
  system_failure = 1,
  bad_input = 2,
  mismatch = 3,
  wrong_result = 4,
  too_weak = 5,
  /// A job of several rounds has more to come. Nothing has gone wrong.
  unfinished = 6,
};

/// A failure that the user can act on. The message names the place, what was expected and what was found;
/// the hint says what to do next.
class Error : public std::runtime_error {
 public:
  Error(ExitCode code, const std::string& message, std::string hint = {})
      : std::runtime_error(message), code_(code), hint_(std::move(hint)) {}

  [[nodiscard]] ExitCode code() const { return code_; }
  [[nodiscard]] const std::string& hint() const { return hint_; }

 private:
  ExitCode code_;
  std::string hint_;
};

/// Whether the work ends without a refusal.
template <typename Work>
[[nodiscard]] bool succeeds(const Work& work) {
  try {
    static_cast<void>(work());
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Checks a promise between two parts of the program, in every build.
inline void ensure(bool condition, const char* promise) {
  if (!condition) throw std::logic_error(promise);
}

}  // namespace hetool
