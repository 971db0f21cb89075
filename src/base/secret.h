#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace hetool {

/// Zeroes memory in a way that the compiler may not remove.
void wipe_bytes(void* bytes, std::size_t size);

template <typename T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <typename U>
  explicit WipingAllocator(const WipingAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* values, std::size_t count) {
    wipe_bytes(values, count * sizeof(T));
    std::allocator<T>().deallocate(values, count);
  }
  bool operator==(const WipingAllocator& /*other*/) const { return true; }
};

/// A vector that leaves nothing behind when it grows or goes.
template <typename T>
using SecretVector = std::vector<T, WipingAllocator<T>>;

/// Owns a value and calls its `wipe()` on the way out.
template <typename T>
class Secret {
 public:
  explicit Secret(T value) : value_(std::move(value)) {}
  Secret(const Secret&) = delete;
  Secret(Secret&&) noexcept = default;
  Secret& operator=(const Secret&) = delete;
  Secret& operator=(Secret&&) = delete;
  ~Secret() { value_.wipe(); }

  T& operator*() { return value_; }
  const T& operator*() const { return value_; }
  T* operator->() { return &value_; }
  const T* operator->() const { return &value_; }

 private:
  T value_;
};

}  // namespace hetool
