#include "base/digest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include "base/openssl_status.h"

namespace hetool {
namespace {

void check_hashing(int status) { check_openssl(status, "compute SHA-256"); }

}  // namespace

Hasher::Hasher() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  check_hashing(context_ != nullptr ? EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) : 0);
}

Hasher& Hasher::update(const void* bytes, std::size_t size) {
  check_hashing(EVP_DigestUpdate(context_.get(), bytes, size));
  return *this;
}

Digest Hasher::finish() {
  Digest digest;
  check_hashing(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr));
  return digest;
}

std::string to_hex(std::span<const std::uint8_t> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace hetool
