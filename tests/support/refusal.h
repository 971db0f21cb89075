#pragma once

#include <string>

#include "base/error.h"

namespace hetool::test {

struct Refusal {
  ExitCode code = ExitCode::success;
  std::string text;

  [[nodiscard]] bool mentions(const std::string& words) const {
    return text.find(words) != std::string::npos;
  }
};

/// How `action` fails; the code is `success` if it does not.
template <typename Action>
Refusal refusal_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return {error.code(), std::string(error.what()) + "\n" + error.hint()};
  }
  return {};
}

}  // namespace hetool::test
