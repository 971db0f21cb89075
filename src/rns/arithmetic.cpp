#include "rns/arithmetic.h"

#include <algorithm>
#include <array>

#include "base/parallel.h"

namespace hetool::rns {
namespace {

/// More arrays than this in one pass outrun the hardware prefetcher.
constexpr std::size_t kMostStreams = 8;

std::vector<const Word*> limbs_of(const Poly& x, const Basis& basis) {
  std::vector<const Word*> limbs;
  limbs.reserve(basis.size());
  for (const Modulus& prime : basis) limbs.push_back(x.limb(prime).data());
  return limbs;
}

}  // namespace

Arithmetic::Arithmetic(const kernels::Backend& backend, std::size_t length)
    : backend_(&backend), length_(length) {
  ensure(length % kernels::kBlockWords == 0, "a polynomial is a whole number of blocks");
}

Poly Arithmetic::zero(const Basis& basis) const {
  Poly out(basis, length_);
  for (const Modulus& prime : basis) std::ranges::fill(out.limb(prime), 0);
  return out;
}

void Arithmetic::sum_into(Poly& out, const std::vector<const Poly*>& terms) const {
  ensure(!terms.empty(), "a sum has a term");
  parallel_for(out.basis().size(), [&](std::size_t i) {
    const Modulus& prime = out.basis()[i];
    std::vector<const Word*> limbs;
    limbs.reserve(kMostStreams);
    for (const Poly* term : terms) {
      limbs.push_back(term->limb(prime).data());
      if (limbs.size() < kMostStreams) continue;
      backend_->add(prime, limbs, out.limb(prime));
      limbs = {out.limb(prime).data()};
    }
    backend_->add(prime, limbs, out.limb(prime));
  });
}

Poly Arithmetic::sum(const std::vector<const Poly*>& terms, const Basis& basis) const {
  Poly out(basis, length_);
  sum_into(out, terms);
  return out;
}

void Arithmetic::add(Poly& total, const std::vector<const Poly*>& terms) const {
  if (terms.empty()) return;
  std::vector<const Poly*> all{&total};
  all.insert(all.end(), terms.begin(), terms.end());
  sum_into(total, all);
}

void Arithmetic::combine_into(Poly& out, const std::vector<Term>& terms) const {
  parallel_for(out.basis().size(), [&](std::size_t i) {
    const Modulus& prime = out.basis()[i];
    std::vector<kernels::WeightedArray> arrays;
    arrays.reserve(terms.size());
    for (const Term& term : terms)
      arrays.push_back({term.poly->limb(prime).data(), backend_->weight(prime, residue(term.factor, prime))});
    backend_->combine(prime, arrays, out.limb(prime));
  });
}

Poly Arithmetic::weighted_sum(const std::vector<Term>& terms, const Basis& basis) const {
  Poly out(basis, length_);
  combine_into(out, terms);
  return out;
}

Poly Arithmetic::scaled(const Poly& x, const mpz_class& factor, const Basis& basis) const {
  return weighted_sum({{&x, factor}}, basis);
}

void Arithmetic::scale(Poly& x, const mpz_class& factor) const { combine_into(x, {{&x, factor}}); }

void Arithmetic::add_scaled(Poly& total, const Poly& x, const mpz_class& factor) const {
  combine_into(total, {{&total, 1}, {&x, factor}});
}

void Arithmetic::add_small(Poly& total, const SmallPoly& x, const mpz_class& factor) const {
  ensure(x.size() <= length_, "a small polynomial fits the ring");
  // Split by sign, the coefficients are valid kernel input for every prime at once.
  Secret<Buffer> above{Buffer(length_)};
  Secret<Buffer> below{Buffer(length_)};
  for (Buffer* half : {&*above, &*below}) std::ranges::fill(half->words().subspan(x.size()), 0);
  for (std::size_t i = 0; i < x.size(); ++i) {
    const auto negative = static_cast<Word>(x[i] >> 63);
    above->words()[i] = static_cast<Word>(x[i]) & ~negative;
    below->words()[i] = static_cast<Word>(-x[i]) & negative;
  }
  parallel_for(total.basis().size(), [&](std::size_t i) {
    const Modulus& prime = total.basis()[i];
    const Word weight = residue(factor, prime);
    const std::array<kernels::WeightedArray, 3> arrays{
        {{total.limb(prime).data(), backend_->weight(prime, 1)},
         {above->words().data(), backend_->weight(prime, weight)},
         {below->words().data(), backend_->weight(prime, prime.negate(weight))}}};
    backend_->combine(prime, arrays, total.limb(prime));
  });
}

void Arithmetic::convert_into(Poly& out, const BaseConverter& converter,
                              const std::vector<const Word*>& in) const {
  std::vector<Word*> limbs;
  limbs.reserve(out.basis().size());
  for (const Modulus& prime : out.basis()) limbs.push_back(out.limb(prime).data());
  converter.convert(in, limbs, length_);
}

Poly Arithmetic::extend(const Poly& x, const Basis& from, const Basis& to, const mpz_class& factor,
                        Remainder remainder) const {
  const BaseConverter& converter = extenders_.get({from.values(), to.values(), factor, remainder}, [&] {
    return BaseConverter::extension(*backend_, from, to, factor, remainder);
  });
  Poly out(to, length_);
  convert_into(out, converter, limbs_of(x, from));
  return out;
}

const BaseConverter& Arithmetic::rescaler(const Basis& from, const Basis& to, const mpz_class& factor,
                                          Remainder remainder) const {
  return rescalers_.get({from.values(), to.values(), factor, remainder},
                        [&] { return BaseConverter::rescaling(*backend_, from, to, factor, remainder); });
}

Poly Arithmetic::rescaled(const Poly& x, const Basis& to, const mpz_class& factor,
                          Remainder remainder) const {
  Poly out(to, length_);
  convert_into(out, rescaler(x.basis(), to, factor, remainder), limbs_of(x, x.basis()));
  return out;
}

Poly Arithmetic::rescale(Poly x, const Basis& to, const mpz_class& factor) const {
  if (x.basis() == to && factor == 1) return x;
  const std::vector<const Word*> in = limbs_of(x, x.basis());
  std::vector<Buffer> limbs;
  limbs.reserve(to.size());
  for (const Modulus& prime : to)
    limbs.push_back(x.basis().contains(prime) ? x.take(prime) : Buffer(length_));
  Poly out(to, std::move(limbs));
  convert_into(out, rescaler(x.basis(), to, factor, Remainder::centred), in);
  return out;
}

}  // namespace hetool::rns
