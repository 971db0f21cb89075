#include "base/random.h"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/constant_time.h"
#include "base/openssl_status.h"

namespace hetool {
namespace {

static_assert(std::endian::native == std::endian::little, "words are read straight from bytes");

void check_randomness(int status) { check_openssl(status, "provide random bytes"); }

unsigned char* bytes_of(std::span<Word> words) { return reinterpret_cast<unsigned char*>(words.data()); }

}  // namespace

Seed public_seed() {
  Seed seed;
  check_randomness(RAND_bytes(seed.data(), static_cast<int>(seed.size())));
  return seed;
}

void fill_secret_random(std::span<Word> words) {
  check_randomness(RAND_priv_bytes(bytes_of(words), static_cast<int>(words.size_bytes())));
  mark_secret(words);
}

SeedExpander::SeedExpander(const Seed& seed, Word label)
    : cipher_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
  check_randomness(cipher_ != nullptr ? 1 : 0);
  std::array<std::uint8_t, 16> counter{};
  std::memcpy(counter.data(), &label, sizeof label);
  check_randomness(
      EVP_EncryptInit_ex(cipher_.get(), EVP_aes_256_ctr(), nullptr, seed.data(), counter.data()));
}

void SeedExpander::fill(std::span<Word> words) {
  std::ranges::fill(words, 0);
  int written = 0;
  check_randomness(EVP_EncryptUpdate(cipher_.get(), bytes_of(words), &written, bytes_of(words),
                                     static_cast<int>(words.size_bytes())));
}

void SecretStream::fill(std::span<Word> words) const {
  if (!expander_) return fill_secret_random(words);
  expander_->fill(words);
  mark_secret(words);
}

}  // namespace hetool
