#pragma once

#include <istream>
#include <memory>
#include <string>
#include <string_view>

#include "base/secret.h"

struct UConverter;

namespace hetool::csv {

/// Text that may hold a cipher key.
using SecretText = SecretVector<char>;

[[nodiscard]] inline std::string_view view_of(const SecretText& text) { return {text.data(), text.size()}; }
inline void append(SecretText& text, std::string_view more) {
  text.insert(text.end(), more.begin(), more.end());
}

/// Reads a stream piece by piece, without seeking, and has ICU turn it into UTF-8. It refuses the binary
/// formats that it knows by their first bytes.
class TextDecoder {
 public:
  /// `encoding` counts unless the stream has a byte-order mark.
  TextDecoder(std::istream& input, std::string name, const std::string& encoding);

  /// The next piece, valid until the next call; empty at the end.
  [[nodiscard]] std::string_view next();

 private:
  using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

  [[nodiscard]] static Converter open_converter(const std::string& encoding);
  void read_bytes();
  void recognise();

  std::istream& input_;
  std::string name_;
  Converter source_;
  Converter target_;
  bool has_started_ = false;
  bool has_ended_ = false;
  SecretText bytes_;
  std::string_view unconverted_;
  /// ICU converts by way of UTF-16, and keeps its place there between calls.
  SecretVector<char16_t> pivot_;
  char16_t* pivot_source_ = pivot_.data();
  char16_t* pivot_target_ = pivot_.data();
  SecretText decoded_;
};

/// What the decoder leaves for bytes that are no text in its encoding.
constexpr std::string_view kBadBytes = "\ufffd";
constexpr const char* kEncodingHint =
    "name the file's encoding, as in --encoding windows-1252 or --encoding utf-16le, or save it as CSV in "
    "UTF-8";

[[nodiscard]] inline bool has_bad_bytes(std::string_view text) {
  return text.find(kBadBytes) != std::string_view::npos;
}

/// Whether a file that starts so would be taken for something other than a table in plain UTF-8.
[[nodiscard]] bool starts_with_signature(std::string_view text);

}  // namespace hetool::csv
