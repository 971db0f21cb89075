#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/secret.h"

namespace hetool {

using Passphrase = SecretVector<char>;

/// The public inputs of scrypt (Percival 2009), which runs with r = 8 and p = 1.
struct KeyDerivation {
  /// Each step takes 1 KiB of memory, so the default takes 128 MiB, and the most 1 GiB.
  static constexpr std::uint8_t kLeastLog2Steps = 10;
  static constexpr std::uint8_t kDefaultLog2Steps = 17;
  static constexpr std::uint8_t kMostLog2Steps = 20;

  std::uint8_t log2_steps = kDefaultLog2Steps;
  std::array<std::uint8_t, 32> salt{};

  [[nodiscard]] static KeyDerivation with_fresh_salt();
  [[nodiscard]] std::uint64_t memory_bytes() const { return std::uint64_t{1024} << log2_steps; }
};

/// AES-256-GCM under a key that a passphrase or another secret derives. The nonce is zero, so a salt may lock
/// one message only.
class Lock {
 public:
  using Tag = std::array<std::uint8_t, 16>;

  Lock(const Passphrase& passphrase, const KeyDerivation& derivation);
  /// For a secret that is too long to guess. It takes HKDF (Krawczyk 2010) in place of scrypt.
  Lock(std::span<std::uint8_t> secret, std::array<std::uint8_t, 32> salt);

  /// Both work in place. `context` is authenticated, and not encrypted.
  [[nodiscard]] Tag lock(std::span<std::uint8_t> message, std::span<const std::uint8_t> context) const;
  /// If it returns false, `message` holds nothing of use.
  [[nodiscard]] bool unlock(std::span<std::uint8_t> message, std::span<const std::uint8_t> context,
                            Tag tag) const;

 private:
  SecretVector<std::uint8_t> key_;
};

}  // namespace hetool
