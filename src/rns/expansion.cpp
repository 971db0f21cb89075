#include "rns/expansion.h"

#include <algorithm>

namespace hetool::rns {

Buffer Expansion::take(const kernels::Backend& backend, const Modulus& prime) {
  if (original_ != nullptr) {
    Buffer copy(original_->limb(prime).size());
    std::ranges::copy(original_->limb(prime), copy.words().begin());
    return copy;
  }
  if (terms_.empty()) return ready_.take(prime);
  std::vector<kernels::WeightedArray> arrays;
  for (const auto& [words, weight] : terms_)
    if (const Word factor = residue(weight, prime); factor != 0)
      arrays.push_back({words.words().data(), backend.weight(prime, factor)});
  Buffer limb(terms_[0].words.words().size());
  backend.combine(prime, arrays, residue(constant_, prime), limb.words());
  return limb;
}

std::vector<const Word*> Expansion::arrays(const Modulus& prime) const {
  if (terms_.empty()) return {(original_ != nullptr ? *original_ : ready_).limb(prime).data()};
  std::vector<const Word*> arrays;
  arrays.reserve(terms_.size());
  for (const Term& term : terms_) arrays.push_back(term.words.words().data());
  return arrays;
}

}  // namespace hetool::rns
