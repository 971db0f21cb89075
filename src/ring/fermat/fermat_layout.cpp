#include "ring/fermat/fermat_layout.h"

#include "ring/cyclotomic.h"

namespace hetool::ring {
namespace {

using kernels::TensorAxes;

FermatLayout make_layout(TensorAxes axes, const std::vector<Word>& primes) {
  RingShape shape{.index = 1, .dimension = 1, .embedding_weight = 1, .reduction = Reduction::tensor};
  for (const Word prime : primes) {
    shape.index *= prime;
    shape.dimension *= prime - 1;
    // Along one axis, the dual of zeta^u is (zeta^-u - 1) / p.
    shape.embedding_weight *= 2.0 / static_cast<double>(prime);
  }
  shape.prime_step = shape.index * (primes.back() - 1);
  shape.error_terms = shape.index;
  return {shape, count_factors(shape.index, 2), axes, primes};
}

}  // namespace

std::vector<Word> FermatLayout::axis_exponents(Word prime) {
  const Word generator = prime <= 5 ? 2 : 3;
  std::vector<Word> exponents{1};
  while (exponents.size() < prime - 1) exponents.push_back(exponents.back() * generator % prime);
  return exponents;
}

Word FermatLayout::idempotent(Word prime) const {
  Word multiple = shape.index / prime;
  while (multiple % prime != 1) multiple += shape.index / prime;
  return multiple;
}

std::vector<std::size_t> FermatLayout::points_at(std::size_t position) const {
  if (primes.back() == 257) {
    // Stored as (row / 8, small axes, row % 8), where the row is the point on the last axis.
    const std::size_t small = shape.dimension / 256;
    position = position / 8 % small * 256 + position / 8 / small * 8 + position % 8;
  }
  std::vector<std::size_t> points(primes.size());
  for (std::size_t axis = primes.size(); axis-- > 0; position /= primes[axis] - 1)
    points[axis] = position % (primes[axis] - 1);
  return points;
}

std::vector<Word> FermatLayout::exponents() const {
  std::vector<std::vector<Word>> shares;
  for (const Word prime : primes) {
    const Word unit = idempotent(prime);
    shares.push_back(axis_exponents(prime));
    for (Word& share : shares.back()) share *= unit;
  }
  std::vector<Word> result(shape.dimension);
  for (std::size_t position = 0; position < result.size(); ++position) {
    const std::vector<std::size_t> points = points_at(position);
    for (std::size_t axis = 0; axis < primes.size(); ++axis) result[position] += shares[axis][points[axis]];
    result[position] %= shape.index;
  }
  return result;
}

const std::vector<FermatLayout>& fermat_layouts() {
  static const std::vector<FermatLayout> layouts{
      make_layout(TensorAxes::p3_5_257, {3, 5, 257}),        make_layout(TensorAxes::p17_257, {17, 257}),
      make_layout(TensorAxes::p3_17_257, {3, 17, 257}),      make_layout(TensorAxes::p5_17_257, {5, 17, 257}),
      make_layout(TensorAxes::p3_5_17_257, {3, 5, 17, 257}), make_layout(TensorAxes::p65537, {65537}),
      make_layout(TensorAxes::p3_65537, {3, 65537}),
  };
  return layouts;
}

const FermatLayout* find_fermat_layout(std::size_t index) {
  for (const FermatLayout& layout : fermat_layouts())
    if (layout.shape.index == index) return &layout;
  return nullptr;
}

}  // namespace hetool::ring
