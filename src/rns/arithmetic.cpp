#include "rns/arithmetic.h"

#include <algorithm>

#include "base/parallel.h"
#include "rns/conversion_tables.h"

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

std::vector<Word*> limbs_of(Poly& x) {
  std::vector<Word*> limbs;
  limbs.reserve(x.basis().size());
  for (const Modulus& prime : x.basis()) limbs.push_back(x.limb(prime).data());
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
  WeightedSum total = start_sum();
  for (const auto& [poly, factor] : terms) total.add(*poly, factor);
  total.evaluate_into(out);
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

Poly Arithmetic::residues(const SmallPoly& x, const Basis& basis) const {
  WeightedSum total = start_sum();
  total.add(x, 1);
  return total.evaluate(basis);
}

void Arithmetic::add_small(Poly& total, const SmallPoly& x, const mpz_class& factor) const {
  WeightedSum both = start_sum();
  both.add(total, 1);
  both.add(x, factor);
  both.evaluate_into(total);
}

const BaseConverter& Arithmetic::extender(const Basis& from, const Basis& to, const mpz_class& factor,
                                          Remainder remainder) const {
  return extenders_.get({from.values(), to.values(), factor, remainder},
                        [&] { return BaseConverter::extension(*backend_, from, to, factor, remainder); });
}

Poly Arithmetic::extend(const Poly& x, const Basis& from, const Basis& to, const mpz_class& factor,
                        Remainder remainder) const {
  Poly out(to, length_);
  extender(from, to, factor, remainder).convert(limbs_of(x, from), limbs_of(out), length_);
  return out;
}

Expansion Arithmetic::expand(Poly& x, const Basis& from, const Basis& to, const mpz_class& factor) const {
  const std::vector<const Word*> in = limbs_of(x, from);
  std::vector<Buffer> limbs;
  limbs.reserve(from.size());
  for (const Modulus& prime : from) limbs.push_back(x.take(prime));
  if (from.size() >= Expansion::kManySources) {
    Poly own(from, std::move(limbs));
    scale(own, factor);
    own.append(extend(own, from, to.without(from)));
    return Expansion(std::move(own));
  }

  if (from.size() == 1) {
    // With half of the prime added here and taken off later, the remainder is centred without an overflow.
    const Word half = from[0].value / 2;
    const kernels::WeightedArray array{in[0], backend_->weight(from[0], residue(factor, from[0]))};
    backend_->combine(from[0], {&array, 1}, half, limbs[0].words());
    return {std::move(limbs[0]), half};
  }
  const mpz_class product = from.product();
  std::vector<Expansion::Term> terms;
  terms.reserve(from.size() + 1);
  for (std::size_t j = 0; j < from.size(); ++j)
    terms.push_back({std::move(limbs[j]), product / from[j].value});
  terms.push_back({Buffer(length_), -product});
  std::vector<Word*> out;
  out.reserve(terms.size());
  for (Expansion::Term& term : terms) out.push_back(term.words.words().data());
  extender(from, {}, factor, Remainder::centred).tables().split(in, out, length_);
  return {std::move(terms), 0};
}

const BaseConverter& Arithmetic::rescaler(const Basis& from, const Basis& to, const mpz_class& factor,
                                          Remainder remainder) const {
  return rescalers_.get({from.values(), to.values(), factor, remainder},
                        [&] { return BaseConverter::rescaling(*backend_, from, to, factor, remainder); });
}

Poly Arithmetic::rescaled(const Poly& x, const Basis& to, const mpz_class& factor,
                          Remainder remainder) const {
  Poly out(to, length_);
  rescaler(x.basis(), to, factor, remainder).convert(limbs_of(x, x.basis()), limbs_of(out), length_);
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
  rescaler(x.basis(), to, factor, Remainder::centred).convert(in, limbs_of(out), length_);
  return out;
}

Poly Arithmetic::extended_sum(const Poly& x, const Poly& y, const Basis& to) const {
  const Basis& from = y.basis();
  Poly total(from, length_);
  Poly out(to, length_);
  extender(from, to, 1, Remainder::centred)
      .tables()
      .convert(limbs_of(x, from), limbs_of(out), length_, limbs_of(y, from), limbs_of(total));
  total.append(std::move(out));
  return total;
}

Poly Arithmetic::rescaled_sum(const Poly& x, const Poly& y, const Basis& to) const {
  const Basis& from = y.basis();
  Poly out(to, length_);
  rescaler(from, to, 1, Remainder::centred)
      .tables()
      .convert(limbs_of(x, from), limbs_of(out), length_, limbs_of(y, from));
  return out;
}

}  // namespace hetool::rns
