#include "ring/fermat/tensor_tables.h"

#include "ring/bit_reversal.h"
#include "rns/primes.h"

namespace hetool::ring {
namespace {

/// The side of the square that the axis 65537 is laid out in.
constexpr std::size_t kSide = 256;

}  // namespace

/// Along the axis of p, with generator g, evaluation is the Hankel matrix h[i + j] for h[k] = zeta^(g^k), and
/// interpolation is the one for h[k] = (zeta^(-g^k) - 1) / p. The kernels apply it as F^T D F, where F is
/// the cyclic NTT in tree order, so D is the inverse NTT of h.
class TensorTables::Builder {
 public:
  Builder(const FermatLayout& layout, const Modulus& prime, const kernels::Backend& backend)
      : layout_(layout),
        prime_(prime),
        backend_(backend),
        root_(rns::root_of_unity(prime, layout.shape.prime_step)),
        omegas_(powers_of_root(layout.primes.back() - 1)) {}

  [[nodiscard]] std::vector<kernels::Factor> twiddles() const {
    std::vector<kernels::Factor> factors;
    factors.reserve(kSide / 2);
    for (std::size_t node = 0; node < kSide / 2; ++node)
      factors.push_back(backend_.factor(prime_, twiddle(node)));
    return factors;
  }

  [[nodiscard]] std::vector<Word> twist() const {
    if (!is_square()) return {};
    std::vector<Word> values;
    for (std::size_t a = 0; a < kSide; ++a) {
      const std::size_t frequency = bit_reversed(a, kSide);
      for (std::size_t b = 0; b < kSide; ++b) values.push_back(omegas_[frequency * b]);
    }
    return in_lanes(values);
  }

  [[nodiscard]] Direction direction(bool inverse) const {
    std::vector<Word> small{inverse ? prime_.power(2, backend_.montgomery_bits) : 1};
    std::size_t inner = 1;
    for (std::size_t axis = 0; axis + 1 < layout_.primes.size(); ++axis) {
      small = outer_product(small, diagonal(layout_.primes[axis], inverse));
      inner = layout_.primes[axis] - 1;
    }
    const std::vector<Word> large = diagonal(layout_.primes.back(), inverse);
    if (is_square()) return {.spectrum = in_lanes(outer_product(small, large))};
    return {.small_middle = middle(small, inner), .large_middle = middle(large, large.size())};
  }

 private:
  [[nodiscard]] bool is_square() const { return omegas_.size() == kSide * kSide; }

  [[nodiscard]] std::vector<Word> powers_of_root(Word order) const {
    const Word root = prime_.power(root_, layout_.shape.prime_step / order);
    std::vector<Word> powers{1};
    while (powers.size() < order) powers.push_back(prime_.multiply(powers.back(), root));
    return powers;
  }

  [[nodiscard]] Word twiddle(std::size_t node) const {
    return omegas_[bit_reversed(node, omegas_.size() / 2)];
  }

  [[nodiscard]] std::vector<Word> diagonal(Word axis_prime, bool inverse) const {
    const std::vector<Word> zetas = powers_of_root(axis_prime);
    const std::vector<Word> exponents = FermatLayout::axis_exponents(axis_prime);
    const std::size_t size = exponents.size();
    const Word scale = prime_.inverse(inverse ? size * axis_prime % prime_.value : size);
    // Reading h backwards turns the forward NTT below into the inverse one.
    std::vector<Word> values;
    for (std::size_t k = 0; k < size; ++k) {
      const Word exponent = exponents[(size - k) % size];
      values.push_back(prime_.multiply(scale, inverse ? zetas[axis_prime - exponent] - 1 : zetas[exponent]));
    }
    for (std::size_t half = size / 2; half > 0; half /= 2)
      for (std::size_t node = 0; node < size / (2 * half); ++node) {
        const Word factor = twiddle(node);
        for (std::size_t i = 2 * node * half; i < (2 * node + 1) * half; ++i) {
          const Word product = prime_.multiply(values[i + half], factor);
          values[i + half] = prime_.subtract(values[i], product);
          values[i] = prime_.add(values[i], product);
        }
      }
    return values;
  }

  [[nodiscard]] std::vector<Word> outer_product(const std::vector<Word>& outer,
                                                const std::vector<Word>& inner) const {
    std::vector<Word> values;
    for (const Word a : outer)
      for (const Word b : inner) values.push_back(prime_.multiply(a, b));
    return values;
  }

  /// Folds the last layer of NTTs of size `inner` into the diagonal, as Butterflies::hankel expects.
  [[nodiscard]] std::vector<kernels::Factor> middle(const std::vector<Word>& diagonal,
                                                    std::size_t inner) const {
    std::vector<kernels::Factor> factors;
    for (std::size_t i = 0; i < diagonal.size(); i += 2) {
      const Word w = twiddle(i % inner / 2);
      const Word a = prime_.add(diagonal[i], diagonal[i + 1]);
      const Word b = prime_.multiply(w, prime_.subtract(diagonal[i], diagonal[i + 1]));
      const Word c = prime_.multiply(prime_.multiply(w, w), a);
      for (const Word value : {b, prime_.subtract(a, b), prime_.subtract(c, b)})
        factors.push_back(backend_.factor(prime_, value));
    }
    return factors;
  }

  [[nodiscard]] std::vector<Word> in_lanes(const std::vector<Word>& rows) const {
    const std::size_t lanes = backend_.lanes;
    std::vector<Word> weights(rows.size());
    for (std::size_t a = 0; a < rows.size() / kSide; ++a)
      for (std::size_t b = 0; b < kSide; ++b)
        weights[(a / lanes * kSide + b) * lanes + a % lanes] = backend_.weight(prime_, rows[a * kSide + b]);
    return weights;
  }

  const FermatLayout& layout_;
  const Modulus& prime_;
  const kernels::Backend& backend_;
  Word root_;
  /// The roots of unity whose order is the length of the last axis.
  std::vector<Word> omegas_;
};

TensorTables::TensorTables(const FermatLayout& layout, const Modulus& prime, const kernels::Backend& backend)
    : prime_(prime), axes_(layout.axes) {
  const Builder builder(layout, prime, backend);
  twiddles_ = builder.twiddles();
  twist_ = builder.twist();
  forward_ = builder.direction(false);
  inverse_ = builder.direction(true);
}

kernels::TensorPlan TensorTables::plan(const Direction& direction, kernels::Upcoming upcoming) const {
  return {prime_,
          axes_,
          twiddles_.data(),
          direction.small_middle.data(),
          direction.large_middle.data(),
          twist_.data(),
          direction.spectrum.data(),
          upcoming};
}

}  // namespace hetool::ring
