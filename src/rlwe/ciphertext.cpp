#include "rlwe/ciphertext.h"

#include <algorithm>

#include "ring/samplers.h"

namespace hetool::rlwe {

std::vector<Poly> expand_parts(const Seed& seed, const Basis& basis, std::size_t length, std::size_t count) {
  std::vector<Poly> parts;
  Poly whole = ring::expand_uniform(seed, basis, count * length);
  if (count == 1) {
    parts.push_back(std::move(whole));
    return parts;
  }
  for (std::size_t index = 0; index < count; ++index) {
    Poly& part = parts.emplace_back(basis, length);
    for (const rns::Modulus& prime : basis)
      std::ranges::copy(whole.limb(prime).subspan(index * length, length), part.limb(prime).begin());
  }
  return parts;
}

}  // namespace hetool::rlwe
