#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "base/word.h"

struct evp_cipher_ctx_st;

namespace hetool {

using Seed = std::array<std::uint8_t, 32>;

/// A seed that may be published, from OpenSSL's generator.
[[nodiscard]] Seed public_seed();

/// Fills `words` from OpenSSL's generator for private values.
void fill_secret_random(std::span<Word> words);

/// The AES-256-CTR key stream of a seed, as little-endian words. The counter block starts as `label`
/// (8 bytes, little-endian) followed by zeros, so streams with different labels never meet.
class SeedExpander {
 public:
  SeedExpander(const Seed& seed, Word label);
  void fill(std::span<Word> words);

 private:
  std::unique_ptr<evp_cipher_ctx_st, void (*)(evp_cipher_ctx_st*)> cipher_;
};

/// Where a sampler gets its secret words: from OpenSSL's generator or, so that a step that is run again gives
/// the same bytes, from a secret seed.
class SecretStream {
 public:
  SecretStream() = default;
  explicit SecretStream(const Seed& seed) : expander_(std::make_shared<SeedExpander>(seed, 0)) {}

  /// Copies share one position in the stream.
  void fill(std::span<Word> words) const;

 private:
  std::shared_ptr<SeedExpander> expander_;
};

}  // namespace hetool
