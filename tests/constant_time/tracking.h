#pragma once

#include <span>

/// Memcheck takes a secret for uninitialised memory: it follows each bit through all arithmetic, and reports
/// any branch or address that depends on one (Langley 2010).
namespace hetool::test {

[[nodiscard]] bool is_under_valgrind();

/// Whether memcheck holds any of these bits to be secret.
[[nodiscard]] bool is_tracked(std::span<const std::byte> bytes);

/// While one lives, memcheck also reports a buffer that goes back to the pool with a secret in it.
class WipingWatch {
 public:
  WipingWatch();
  WipingWatch(const WipingWatch&) = delete;
  WipingWatch& operator=(const WipingWatch&) = delete;
  ~WipingWatch();
};

}  // namespace hetool::test
