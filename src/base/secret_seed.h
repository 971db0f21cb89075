#pragma once

#include "base/digest.h"
#include "base/passphrase.h"
#include "base/random.h"

namespace hetool {

/// 32 secret bytes, which are wiped when they go.
class SecretSeed {
 public:
  SecretSeed() = default;
  SecretSeed(const SecretSeed&) = default;
  SecretSeed& operator=(const SecretSeed&) = default;
  ~SecretSeed() { wipe_bytes(bytes_.data(), bytes_.size()); }

  [[nodiscard]] static SecretSeed fresh();
  [[nodiscard]] std::span<std::uint8_t> bytes() { return bytes_; }
  [[nodiscard]] const Seed& value() const { return bytes_; }

  /// HMAC-SHA-256. It tells nothing of this seed, nor of any other that is derived from it.
  [[nodiscard]] SecretSeed derived(std::string_view use, Word number = 0, const Digest& subject = {}) const;
  [[nodiscard]] SecretStream stream() const { return SecretStream(bytes_); }

  /// These two take it as a private key of X25519 (Bernstein 2006). Both sides get the same lock for a salt.
  [[nodiscard]] Digest exchange_key() const;
  [[nodiscard]] Lock lock_with(const Digest& other_exchange_key, const Digest& salt) const;

 private:
  Seed bytes_{};
};

}  // namespace hetool
