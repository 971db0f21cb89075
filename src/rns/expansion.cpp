#include "rns/expansion.h"

#include <algorithm>

namespace hetool::rns {

Expansion::Expansion(Buffer words, Word half) : constant_(-mpz_class(half)), half_(half) {
  terms_.push_back({std::move(words), 1});
}

std::optional<kernels::Shifted> Expansion::in_place(const Modulus& prime) const {
  if (original_ != nullptr) return kernels::Shifted{original_->limb(prime).data()};
  if (half_ && *half_ < prime.value)
    return kernels::Shifted{terms_[0].words.words().data(), prime.value - *half_};
  return std::nullopt;
}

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
