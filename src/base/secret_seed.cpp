#include "base/secret_seed.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include "base/openssl_status.h"

namespace hetool {
namespace {

using ExchangeKey = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

ExchangeKey load_exchange_key(decltype(&EVP_PKEY_new_raw_public_key) load, const Seed& bytes) {
  ExchangeKey key(load(EVP_PKEY_X25519, nullptr, bytes.data(), bytes.size()), EVP_PKEY_free);
  check_openssl(key ? 1 : 0, "load a key for X25519");
  return key;
}

}  // namespace

SecretSeed SecretSeed::fresh() {
  SecretSeed seed;
  check_openssl(RAND_priv_bytes(seed.bytes_.data(), sizeof(Seed)), "draw a seed");
  return seed;
}

SecretSeed SecretSeed::derived(std::string_view use, Word number, const Digest& subject) const {
  const Digest label = Hasher().add_text(use).add_number(number).add_bytes(subject).finish();
  SecretSeed seed;
  check_openssl(HMAC(EVP_sha256(), bytes_.data(), sizeof(Seed), label.data(), label.size(),
                     seed.bytes_.data(), nullptr) != nullptr
                    ? 1
                    : 0,
                "derive a seed");
  return seed;
}

Digest SecretSeed::exchange_key() const {
  Digest key{};
  std::size_t size = key.size();
  check_openssl(EVP_PKEY_get_raw_public_key(load_exchange_key(EVP_PKEY_new_raw_private_key, bytes_).get(),
                                            key.data(), &size),
                "make a key for X25519");
  return key;
}

Lock SecretSeed::lock_with(const Digest& other_exchange_key, const Digest& salt) const {
  const ExchangeKey own = load_exchange_key(EVP_PKEY_new_raw_private_key, bytes_);
  const ExchangeKey other = load_exchange_key(EVP_PKEY_new_raw_public_key, other_exchange_key);
  const std::unique_ptr<EVP_PKEY_CTX, decltype(&EVP_PKEY_CTX_free)> context(
      EVP_PKEY_CTX_new(own.get(), nullptr), EVP_PKEY_CTX_free);
  SecretSeed common;
  std::size_t size = sizeof(Seed);
  check_openssl(EVP_PKEY_derive_init(context.get()), "begin X25519");
  check_openssl(EVP_PKEY_derive_set_peer(context.get(), other.get()), "take a party's key for X25519");
  check_openssl(EVP_PKEY_derive(context.get(), common.bytes_.data(), &size), "agree on a key by X25519");
  return {common.bytes(), salt};
}

}  // namespace hetool
