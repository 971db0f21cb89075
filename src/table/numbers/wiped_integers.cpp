#include "table/numbers/wiped_integers.h"

#include <gmp.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/secret.h"

namespace hetool {
inline namespace table {
namespace {

void (*end_for_lack_of_memory)() = nullptr;

void* allocate(std::size_t size) {
  void* block = std::malloc(size);
  if (block != nullptr) return block;
  end_for_lack_of_memory();
  std::abort();
}

void release(void* block, std::size_t size) {
  wipe_bytes(block, size);
  std::free(block);
}

void* move(void* block, std::size_t old_size, std::size_t new_size) {
  void* moved = std::memcpy(allocate(new_size), block, std::min(old_size, new_size));
  release(block, old_size);
  return moved;
}

}  // namespace

void wipe_released_integers(void (*give_up)()) {
  end_for_lack_of_memory = give_up;
  mp_set_memory_functions(allocate, move, release);
}

}  // namespace table
}  // namespace hetool
