#include "circuit/ciphers/ciphers.h"

#include <algorithm>

#include "circuit/ciphers/aes.h"
#include "circuit/ciphers/simon.h"

namespace hetool::ciphers {

const std::vector<Cipher>& all() {
  static const std::vector<Cipher> ciphers = [] {
    std::vector<Cipher> list;
    for (const simon::Variant& variant : simon::variants())
      for (const simon::Direction direction : {simon::Direction::encrypt, simon::Direction::decrypt})
        list.push_back(
            {simon::name(variant, direction), variant.rounds, [variant, direction](std::size_t rounds) {
               return simon::circuit(variant, direction, rounds);
             }});
    list.insert(list.end(), {{"aes128", aes::kRounds, aes::encryption},
                             {"aes128-decrypt", aes::kRounds, aes::decryption}});
    return list;
  }();
  return ciphers;
}

const Cipher* find(std::string_view name) {
  const auto cipher = std::ranges::find(all(), name, &Cipher::name);
  return cipher == all().end() ? nullptr : &*cipher;
}

}  // namespace hetool::ciphers
