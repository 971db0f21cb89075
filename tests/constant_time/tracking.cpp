#include "constant_time/tracking.h"

#include <valgrind/memcheck.h>

#include <algorithm>
#include <vector>

#include "base/buffer.h"
#include "base/constant_time.h"

namespace hetool {

void mark_secret_bytes(std::span<const std::byte> bytes) {
  VALGRIND_MAKE_MEM_UNDEFINED(bytes.data(), bytes.size());
}

void mark_public_bytes(std::span<const std::byte> bytes) {
  VALGRIND_MAKE_MEM_DEFINED(bytes.data(), bytes.size());
}

namespace test {
namespace {

bool watches_wiping = false;

}  // namespace

bool is_under_valgrind() { return RUNNING_ON_VALGRIND != 0; }

bool is_tracked(std::span<const std::byte> bytes) {
  std::vector<char> undefined(bytes.size());
  return VALGRIND_GET_VBITS(bytes.data(), undefined.data(), bytes.size()) == 1 &&
         std::ranges::any_of(undefined, [](char bits) { return bits != 0; });
}

WipingWatch::WipingWatch() { watches_wiping = true; }
WipingWatch::~WipingWatch() { watches_wiping = false; }

void destroy_buffer(Buffer* buffer) asm("__real__ZN6hetool6BufferD1Ev");
void inspect_and_destroy_buffer(Buffer* buffer) asm("__wrap__ZN6hetool6BufferD1Ev");

void inspect_and_destroy_buffer(Buffer* buffer) {
  const std::span<const std::byte> bytes = std::as_bytes(buffer->words());
  if (watches_wiping) static_cast<void>(VALGRIND_CHECK_MEM_IS_DEFINED(bytes.data(), bytes.size()));
  // Its next owner is not to blame.
  mark_public_bytes(bytes);
  destroy_buffer(buffer);
}

}  // namespace test
}  // namespace hetool
