#include "base/utf8.h"

#include <array>
#include <bit>

namespace hetool {

bool is_utf8(std::string_view text) {
  constexpr std::array<char32_t, 5> kSmallestOfLength{0, 0, 0x80, 0x800, 0x10000};
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    const int length = std::countl_one(lead);
    if (length == 0) continue;
    if (length == 1 || length > 4) return false;
    char32_t point = lead & (0x7fU >> length);
    for (int taken = 1; taken < length; ++taken, ++at) {
      if (at == text.size() || (text[at] & 0xc0) != 0x80) return false;
      point = point << 6 | (text[at] & 0x3f);
    }
    const bool surrogate = point >= 0xd800 && point <= 0xdfff;
    if (point < kSmallestOfLength[length] || point > 0x10ffff || surrogate) return false;
  }
  return true;
}

}  // namespace hetool
