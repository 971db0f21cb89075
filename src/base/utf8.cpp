#include "base/utf8.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/ustring.h>

#include <cstdint>

#include "base/error.h"

namespace hetool {

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

SecretVector<char> to_nfc(std::string_view text) {
  // Composing makes a text at most three times as long.
  SecretVector<char> composed(3 * text.size() + 1);
  icu::CheckedArrayByteSink sink(composed.data(), static_cast<std::int32_t>(composed.size()));
  UErrorCode status = U_ZERO_ERROR;
  icu::Normalizer2::getNFCInstance(status)->normalizeUTF8(
      0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr, status);
  ensure(U_SUCCESS(status) != 0 && sink.Overflowed() == 0, "ICU composes any text");
  composed.resize(sink.NumberOfBytesWritten());
  return composed;
}

}  // namespace hetool
