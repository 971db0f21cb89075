#include "base/secret.h"

#include <openssl/crypto.h>

namespace hetool {

void wipe_bytes(void* bytes, std::size_t size) { OPENSSL_cleanse(bytes, size); }

}  // namespace hetool
