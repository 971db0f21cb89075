#include "base/passphrase.h"

#include <openssl/evp.h>
#include <openssl/kdf.h>

#include "base/openssl_status.h"
#include "base/random.h"

namespace hetool {
namespace {

using CipherContext = std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)>;

void check_gcm(int status) { check_openssl(status, "run AES-GCM"); }

/// Everything but the tag.
CipherContext run_gcm(bool encrypts, const std::uint8_t* key, std::span<std::uint8_t> message,
                      std::span<const std::uint8_t> context) {
  constexpr std::array<std::uint8_t, 12> kNonce{};
  CipherContext cipher(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  check_gcm(cipher != nullptr ? 1 : 0);
  check_gcm(
      EVP_CipherInit_ex(cipher.get(), EVP_aes_256_gcm(), nullptr, key, kNonce.data(), encrypts ? 1 : 0));
  int done = 0;
  check_gcm(EVP_CipherUpdate(cipher.get(), nullptr, &done, context.data(), static_cast<int>(context.size())));
  check_gcm(EVP_CipherUpdate(cipher.get(), message.data(), &done, message.data(),
                             static_cast<int>(message.size())));
  return cipher;
}

int finish_gcm(const CipherContext& cipher) {
  std::array<std::uint8_t, EVP_MAX_BLOCK_LENGTH> nothing{};
  int done = 0;
  return EVP_CipherFinal_ex(cipher.get(), nothing.data(), &done);
}

}  // namespace

KeyDerivation KeyDerivation::with_fresh_salt() { return {.salt = public_seed()}; }

Lock::Lock(const Passphrase& passphrase, const KeyDerivation& derivation) : key_(32) {
  constexpr std::uint64_t kBlockSize = 8;
  constexpr std::uint64_t kMemoryCeiling = std::uint64_t{2048} << KeyDerivation::kMostLog2Steps;
  const std::unique_ptr<EVP_KDF, void (*)(EVP_KDF*)> scrypt(EVP_KDF_fetch(nullptr, "SCRYPT", nullptr),
                                                            EVP_KDF_free);
  if (scrypt == nullptr)
    throw Error(ExitCode::system_failure, "a passphrase needs scrypt, which this OpenSSL does not offer",
                "a FIPS provider has none: use a configuration of OpenSSL that allows its default provider");
  check_openssl(
      EVP_PBE_scrypt(passphrase.data(), passphrase.size(), derivation.salt.data(), derivation.salt.size(),
                     std::uint64_t{1} << derivation.log2_steps, kBlockSize, 1, kMemoryCeiling, key_.data(),
                     key_.size()),
      "run scrypt, which needs " + std::to_string(derivation.memory_bytes() >> 20) + " MiB of memory");
}

Lock::Lock(std::span<std::uint8_t> secret, std::array<std::uint8_t, 32> salt) : key_(32) {
  const std::unique_ptr<EVP_KDF, void (*)(EVP_KDF*)> hkdf(EVP_KDF_fetch(nullptr, "HKDF", nullptr),
                                                          EVP_KDF_free);
  const std::unique_ptr<EVP_KDF_CTX, void (*)(EVP_KDF_CTX*)> context(EVP_KDF_CTX_new(hkdf.get()),
                                                                     EVP_KDF_CTX_free);
  std::string digest = "SHA256";
  const std::array settings{OSSL_PARAM_construct_utf8_string("digest", digest.data(), 0),
                            OSSL_PARAM_construct_octet_string("key", secret.data(), secret.size()),
                            OSSL_PARAM_construct_octet_string("salt", salt.data(), salt.size()),
                            OSSL_PARAM_construct_end()};
  check_openssl(EVP_KDF_derive(context.get(), key_.data(), key_.size(), settings.data()), "run HKDF");
}

Lock::Tag Lock::lock(std::span<std::uint8_t> message, std::span<const std::uint8_t> context) const {
  const CipherContext cipher = run_gcm(true, key_.data(), message, context);
  check_gcm(finish_gcm(cipher));
  Tag tag{};
  check_gcm(EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_GCM_GET_TAG, sizeof tag, tag.data()));
  return tag;
}

bool Lock::unlock(std::span<std::uint8_t> message, std::span<const std::uint8_t> context, Tag tag) const {
  const CipherContext cipher = run_gcm(false, key_.data(), message, context);
  check_gcm(EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_GCM_SET_TAG, sizeof tag, tag.data()));
  return finish_gcm(cipher) == 1;
}

}  // namespace hetool
