#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/word.h"

struct evp_md_ctx_st;

namespace hetool {

using Digest = std::array<std::uint8_t, 32>;

/// SHA-256 over a sequence of fields.
class Hasher {
 public:
  Hasher();

  Hasher& add_bytes(std::span<const std::uint8_t> bytes) { return update(bytes.data(), bytes.size()); }
  /// Eight bytes, little-endian.
  Hasher& add_number(Word number) { return update(&number, sizeof number); }
  /// The length, then the characters, so that neighbouring texts cannot be confused.
  Hasher& add_text(std::string_view text) { return add_number(text.size()).update(text.data(), text.size()); }
  [[nodiscard]] Digest finish();

 private:
  Hasher& update(const void* bytes, std::size_t size);

  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

[[nodiscard]] std::string to_hex(std::span<const std::uint8_t> bytes);

}  // namespace hetool
