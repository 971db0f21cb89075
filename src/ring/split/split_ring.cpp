#include "ring/split/split_ring.h"

#include <numeric>

#include "ring/fourier.h"

namespace hetool::ring {
namespace {

/// The orbits of doubling among the units of the long prime, and the terms of an error for each residue of
/// the cofactor.
constexpr std::size_t kLongOrbits = (kLongPrime - 1) / kOrderOfTwo;
constexpr std::size_t kRowTerms = kLongOrbits + kOrderOfTwo;
/// So many doublings take 1 to 3^2048.
constexpr std::size_t kDoublingsForOrbits = 19;
static_assert(kDoublingsForOrbits * kLogOfTwo % (kLongPrime - 1) == kLongOrbits);

/// The complex Fourier transform over the group.
void transform_group(const SplitLayout& layout, ComplexLine& values) {
  for (const auto& [size, stride] :
       {std::pair{layout.long_axis, layout.short_axis}, {layout.short_axis, 1}}) {
    const FourierTransform transform(size);
    ComplexLine line(size);
    for (std::size_t index = 0; index < values.size() / size; ++index) {
      const std::size_t first = index / stride * stride * size + index % stride;
      for (std::size_t k = 0; k < size; ++k) line[k] = values[first + k * stride];
      transform.apply(line);
      for (std::size_t k = 0; k < size; ++k) values[first + k * stride] = line[k];
    }
  }
}

/// Each period's value at one root of unity, in reverse order.
ComplexLine reversed_periods(const SplitLayout& layout) {
  // Eight doublings leave the residue of the cofactor as it is.
  constexpr std::size_t kTurn = 8;
  ComplexLine long_sums(kLongOrbits * kTurn);
  for (std::size_t logarithm = 0; logarithm < kLongPrime - 1; ++logarithm)
    long_sums[logarithm % long_sums.size()] += unit_root(SplitLayout::long_powers()[logarithm], kLongPrime);
  ComplexLine roots;
  for (Word u = 0; u < layout.cofactor; ++u) roots.push_back(unit_root(u, layout.cofactor));
  ComplexLine periods(layout.shape.dimension);
  for (std::size_t at = 0; at < periods.size(); ++at)
    for (std::size_t r = 0; r < kTurn; ++r)
      periods[layout.negated(at)] +=
          complex_product(roots[(layout.short_residue(at) << r) % layout.cofactor],
                          long_sums[(layout.long_logarithm(at) + kLogOfTwo * r) % long_sums.size()]);
  return periods;
}

}  // namespace

const SplitTables& SplitRing::tables(const Modulus& prime) const {
  return tables_.get(prime.value, [&] { return SplitTables(layout_, prime, arithmetic().backend()); });
}

Buffer SplitRing::forward(const Modulus& prime, Buffer limb, kernels::Upcoming upcoming) const {
  arithmetic().backend().tensor_forward(tables(prime).plan(SplitTables::evaluate, upcoming), limb.words());
  return limb;
}

Buffer SplitRing::inverse(const Modulus& prime, Buffer product, kernels::Upcoming upcoming) const {
  arithmetic().backend().tensor_inverse(tables(prime).plan(SplitTables::interpolate, upcoming),
                                        product.words());
  return product;
}

/// The terms make a polynomial modulo X^m - 1 that X -> X^2 fixes, with one coefficient for each orbit of
/// exponents. It is spherical if each coefficient's variance times the size of its orbit is the same, so an
/// orbit of only d exponents takes 32 / d terms.
SmallPoly SplitRing::reduce(SmallPoly terms) const {
  const Word cofactor = layout_.cofactor;
  ensure(cofactor > 0 && terms.size() == shape().error_terms, "an error has all its terms");
  const auto row = [&terms](Word residue) {
    return std::span(terms).subspan(residue * kRowTerms, kRowTerms);
  };
  // Along each prime, 1 is minus the sum of the other roots of unity.
  for (Word residue = 0; residue < cofactor; ++residue) {
    Word leader = residue;
    std::size_t orbit = 1;
    for (Word next = 2 * residue % cofactor; next != residue; next = 2 * next % cofactor, ++orbit)
      leader = std::min(leader, next);
    const auto own = row(leader).subspan(kLongOrbits, kOrderOfTwo / orbit);
    const std::int64_t constant = std::accumulate(own.begin(), own.end(), std::int64_t{0});
    for (std::int64_t& term : row(residue).first(kLongOrbits)) term -= constant;
  }
  for (const Word prime : layout_.short_primes)
    for (Word zero = 0; zero < cofactor; zero += prime)
      for (Word step = 1; step < prime; ++step) {
        const auto target = row((zero + step * (cofactor / prime)) % cofactor);
        for (std::size_t i = 0; i < kLongOrbits; ++i) target[i] -= terms[zero * kRowTerms + i];
      }
  SmallPoly reduced(shape().dimension);
  for (std::size_t at = 0; at < reduced.size(); ++at) {
    const Word logarithm = layout_.long_logarithm(at);
    const std::size_t doublings = (0 - kDoublingsForOrbits * (logarithm / kLongOrbits)) % kOrderOfTwo;
    reduced[at] = row((layout_.short_residue(at) << doublings) % cofactor)[logarithm % kLongOrbits];
  }
  return reduced;
}

SecretVector<double> SplitRing::embedding_norms(const SmallPoly& x) const {
  ComplexLine diagonal = reversed_periods(layout_);
  transform_group(layout_, diagonal);
  ComplexLine values(x.size());
  for (std::size_t at = 0; at < x.size(); ++at) values[at] = static_cast<double>(x[at]);
  transform_group(layout_, values);
  for (std::size_t at = 0; at < x.size(); ++at)
    values[at] = complex_product(values[at], diagonal[at] / static_cast<double>(x.size()));
  transform_group(layout_, values);
  return squared_sizes(values);
}

}  // namespace hetool::ring
