#pragma once

#include <deque>
#include <mutex>
#include <tuple>

#include "base/cache.h"
#include "format/container.h"
#include "rlwe/rotation.h"
#include "schemes/exact/noise_model.h"

namespace hetool::exact {

/// What one move adds to the noise that a header states.
[[nodiscard]] Noise move_noise(const Parameters& parameters, const NoiseModel& model);

/// The keys that move slots, each made ready at its first use. Threads may share it.
class MoveKeys {
 public:
  MoveKeys(const ring::Ring& ring, const format::ContainerReader& key) : ring_(&ring), key_(&key) {}

  [[nodiscard]] const ring::Ring& ring() const { return *ring_; }
  /// The distance is above 0, and below half the slots.
  [[nodiscard]] Ciphertext moved(const Ciphertext& value, std::size_t distance) const;
  [[nodiscard]] Ciphertext swapped(const Ciphertext& value) const;

 private:
  [[nodiscard]] const rlwe::Rotator& rotator(std::size_t exponent) const;

  const ring::Ring* ring_;
  const format::ContainerReader* key_;
  Cache<std::size_t, rlwe::Rotator> rotators_;
};

/// Reads the wires of tables, folded or not. Threads may share it.
class Unfolder {
 public:
  explicit Unfolder(const MoveKeys& keys) : keys_(&keys) {}

  [[nodiscard]] Ciphertext read(const format::ContainerReader& table, std::size_t batch,
                                format::ColumnWire wire, std::size_t plain_prime);

 private:
  /// A file, a chunk, and one of so many equal runs of its lanes.
  using Share = std::tuple<const format::ContainerReader*, std::uint64_t, std::size_t, std::size_t>;

  [[nodiscard]] Ciphertext take(const Share& share);

  const MoveKeys* keys_;
  std::mutex mutex_;
  /// Each split gives two halves. The one that was not asked for waits here, oldest first.
  std::deque<std::pair<Share, Ciphertext>> waiting_;
};

}  // namespace hetool::exact
