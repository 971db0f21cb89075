#pragma once

#include <span>
#include <utility>

#include "base/word.h"

namespace hetool {

/// Uninitialised words, aligned to a cache line, from a process-wide pool.
/// The pool hands out the buffer that was returned last, which is the likeliest to be in cache.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size);
  Buffer(const Buffer&) = delete;
  Buffer(Buffer&& other) noexcept : words_(std::exchange(other.words_, {})) {}
  Buffer& operator=(const Buffer&) = delete;
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(words_, other.words_);
    return *this;
  }
  ~Buffer();

  [[nodiscard]] std::span<Word> words() { return words_; }
  [[nodiscard]] std::span<const Word> words() const { return words_; }
  void wipe();

 private:
  std::span<Word> words_;
};

}  // namespace hetool
