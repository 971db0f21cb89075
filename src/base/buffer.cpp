#include "base/buffer.h"

#include <sys/mman.h>

// Without AddressSanitizer, its macros do nothing.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

#include <algorithm>
#include <map>
#include <mutex>
#include <new>
#include <vector>

#include "base/secret.h"

namespace hetool {
namespace {

constexpr std::size_t kWordsPerLine = 64 / sizeof(Word);
constexpr std::size_t kSlabWords = (std::size_t{32} << 20) / sizeof(Word);

/// Carves buffers from slabs of huge pages, and keeps them until the process ends. AddressSanitizer is told
/// which parts are in use.
class Pool {
 public:
  Word* take(std::size_t size) {
    const std::scoped_lock lock(mutex_);
    Shelf& shelf = shelves_[size];
    if (!shelf.free.empty()) {
      Word* words = shelf.free.back();
      shelf.free.pop_back();
      return words;
    }
    // Giving a buffer back happens in destructors, so it must not need memory.
    if (++shelf.carved > shelf.free.capacity()) shelf.free.reserve(2 * shelf.carved);
    return carve(size);
  }

  void give_back(std::span<Word> words) {
    const std::scoped_lock lock(mutex_);
    shelves_.find(words.size())->second.free.push_back(words.data());
  }

 private:
  struct Shelf {
    std::vector<Word*> free;
    std::size_t carved = 0;
  };

  Word* carve(std::size_t size) {
    // An odd number of lines apart, the same position in many buffers falls in different cache sets.
    const std::size_t stride = ((divide_rounding_up(size, kWordsPerLine) + 8) | 1) * kWordsPerLine;
    if (slab_.size() < stride) map_slab(std::max(stride, kSlabWords));
    Word* words = slab_.data();
    slab_ = slab_.subspan(stride);
    return words;
  }

  void map_slab(std::size_t size) {
    const std::size_t bytes = size * sizeof(Word);
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    madvise(memory, bytes, MADV_HUGEPAGE);
    ASAN_POISON_MEMORY_REGION(memory, bytes);
    slab_ = {static_cast<Word*>(memory), size};
  }

  std::mutex mutex_;
  std::map<std::size_t, Shelf> shelves_;
  std::span<Word> slab_;
};

Pool& pool() {
  // Never destroyed, so that it outlives every buffer, static ones included.
  static Pool* const instance = new Pool;
  return *instance;
}

}  // namespace

Buffer::Buffer(std::size_t size) : words_(pool().take(size), size) {
  ASAN_UNPOISON_MEMORY_REGION(words_.data(), words_.size_bytes());
}

Buffer::~Buffer() {
  if (words_.data() == nullptr) return;
  ASAN_POISON_MEMORY_REGION(words_.data(), words_.size_bytes());
  pool().give_back(words_);
}

void Buffer::wipe() { wipe_bytes(words_.data(), words_.size_bytes()); }

}  // namespace hetool
