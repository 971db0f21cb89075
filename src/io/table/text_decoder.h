#pragma once

#include <istream>
#include <string>
#include <string_view>

#include "base/secret.h"

namespace hetool {

/// Text that may hold a cipher key.
using SecretText = SecretVector<char>;

[[nodiscard]] inline std::string_view view_of(const SecretText& text) { return {text.data(), text.size()}; }
inline void append(SecretText& text, std::string_view more) {
  text.insert(text.end(), more.begin(), more.end());
}

/// Reads a stream piece by piece, without seeking. It turns UTF-16 into UTF-8, passes other text on as it
/// is, and refuses the binary formats that it knows by their first bytes.
class TextDecoder {
 public:
  TextDecoder(std::istream& input, std::string name);

  /// The next piece, valid until the next call; empty at the end.
  [[nodiscard]] std::string_view next();

 private:
  enum class Encoding { unknown, bytes, utf16_little, utf16_big };

  [[nodiscard]] std::string_view read_bytes();
  void recognise(std::string_view start);
  void decode_utf16(std::string_view bytes);
  [[noreturn]] void refuse_utf16() const;

  std::istream& input_;
  std::string name_;
  Encoding encoding_ = Encoding::unknown;
  SecretText bytes_;
  SecretText decoded_;
  char32_t high_surrogate_ = 0;
};

/// Whether a file that starts so would be taken for something other than a table in plain UTF-8.
[[nodiscard]] bool starts_with_signature(std::string_view text);

[[nodiscard]] SecretText windows_1252_to_utf8(std::string_view text);

}  // namespace hetool
