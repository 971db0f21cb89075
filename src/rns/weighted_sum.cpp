#include "rns/weighted_sum.h"

#include <algorithm>

#include "base/parallel.h"
#include "rns/crt.h"

namespace hetool::rns {

void WeightedSum::add(const SmallPoly& x, const mpz_class& weight) {
  ensure(x.size() <= length_, "a small polynomial fits the ring");
  // Split by sign, the coefficients are valid kernel input for every prime at once.
  for (const Word sign : {Word{0}, ~Word{0}}) {
    arrays_.push_back({Secret(Buffer(length_)), sign == 0 ? weight : -weight});
    const std::span<Word> half = arrays_.back().words->words();
    std::ranges::transform(x, half.begin(), [sign](std::int64_t coefficient) {
      const Word value = (static_cast<Word>(coefficient) ^ sign) - sign;
      return value & ((value >> 63) - 1);
    });
    std::ranges::fill(half.subspan(x.size()), 0);
  }
}

void WeightedSum::divide(const Modulus& prime, const Basis& rest) {
  constant_ += prime.value / 2;
  Secret remainder{Buffer(length_)};
  evaluate_limb(prime, remainder->words());
  arrays_.push_back({std::move(remainder), -1});

  const mpz_class factor = inverse(prime.value, rest);
  for (Term& term : polys_) term.weight *= factor;
  for (Array& array : arrays_) array.weight *= factor;
  constant_ *= factor;
}

void WeightedSum::evaluate_limb(const Modulus& prime, std::span<Word> out) const {
  std::vector<kernels::WeightedArray> terms;
  terms.reserve(polys_.size() + arrays_.size());
  for (const auto& [poly, weight] : polys_)
    terms.push_back({poly->limb(prime).data(), backend_->weight(prime, residue(weight, prime))});
  for (const auto& [words, weight] : arrays_)
    terms.push_back({words->words().data(), backend_->weight(prime, residue(weight, prime))});
  backend_->combine(prime, terms, residue(constant_, prime), out);
}

void WeightedSum::evaluate_into(Poly& out) const {
  parallel_for(out.basis().size(),
               [&](std::size_t i) { evaluate_limb(out.basis()[i], out.limb(out.basis()[i])); });
}

Poly WeightedSum::evaluate(const Basis& basis) const {
  Poly out(basis, length_);
  evaluate_into(out);
  return out;
}

}  // namespace hetool::rns
