#include "base/secret.h"

#include <cstring>

namespace hetool {

void wipe_bytes(void* bytes, std::size_t size) {
  if (size == 0) return;
  std::memset(bytes, 0, size);
  // The compiler must assume that this reads the zeros. OPENSSL_cleanse stores a word at a time.
  asm volatile("" : : "r"(bytes) : "memory");
}

}  // namespace hetool
