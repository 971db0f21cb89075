#include "ring/split/split_tables.h"

#include "kernels/multiplier.h"
#include "ring/bit_reversal.h"
#include "ring/power_of_two/negacyclic_tables.h"
#include "rns/primes.h"

namespace hetool::ring {

/// The kernels apply a Hankel matrix as F^T D F, where F is the NTT over the group in tree order. So D is the
/// NTT of h read backwards, over the dimension.
class SplitTables::Builder {
 public:
  Builder(const SplitLayout& layout, const Modulus& prime, const kernels::Backend& backend)
      : layout_(layout),
        prime_(prime),
        backend_(backend),
        // Below its root, the tree of a cyclic NTT is that of a negacyclic one.
        twiddles_(NegacyclicTables::twiddles_by_node(layout.long_axis / 2, prime)),
        scale_(prime.inverse(layout.shape.dimension)) {}

  [[nodiscard]] std::vector<kernels::Factor> twiddles() const {
    std::vector<kernels::Factor> factors;
    for (const Word twiddle : twiddles_.words().first(layout_.shape.dimension / 16))
      factors.push_back(backend_.factor(prime_, twiddle));
    return factors;
  }

  [[nodiscard]] Buffer leaves_of(const std::vector<Word>& kernel) const {
    std::vector<Word> diagonal(kernel.size());
    for (std::size_t at = 0; at < kernel.size(); ++at)
      diagonal[layout_.negated(at)] = prime_.multiply(kernel[at], scale_);
    spread(diagonal, layout_.short_axis);
    for (std::size_t at = 0; at < kernel.size(); at += layout_.short_axis)
      spread(std::span(diagonal).subspan(at, layout_.short_axis), 1);
    return leaves([&diagonal](std::size_t at) { return diagonal[at]; });
  }

  /// The NTT of the periods is Gauss sums, each the product of one for the long prime and one for the
  /// cofactor. That takes far less work than an NTT of the whole.
  [[nodiscard]] std::array<Buffer, 2> leaves_of_periods() const {
    std::vector<Word> long_sums = long_gauss_sums();
    const auto leaves_with = [&](const std::vector<Word>& short_sums) {
      const int short_layers = std::countr_zero(layout_.short_axis);
      const int block_layers = std::countr_zero(layout_.shape.dimension / kBlocks);
      return leaves([&](std::size_t at) {
        return prime_.multiply(
            long_sums[at >> short_layers],
            short_sums[(at >> block_layers << short_layers) + (at & (layout_.short_axis - 1))]);
      });
    };
    Buffer forward = leaves_with(short_gauss_sums(evaluate));
    // The duals (zeta^-u - 1) / p have the same sums over p, but for the plain sum of all.
    long_sums[0] = prime_.negate(kLongPrime);
    return {std::move(forward), leaves_with(short_gauss_sums(interpolate))};
  }

 private:
  /// The sums for the cofactor are the same throughout each of so many blocks of the tree.
  static constexpr std::size_t kBlocks = 64;

  /// The NTT of values that lie `stride` apart, for each offset below that.
  void spread(std::span<Word> values, std::size_t stride) const {
    for (std::size_t half = values.size() / 2; half >= stride; half /= 2)
      for (std::size_t node = 0, first = 0; first < values.size(); ++node, first += 2 * half)
        for (std::size_t i = first; i < first + half; ++i) {
          const Word product = prime_.multiply(values[i + half], twiddles_.words()[node]);
          values[i + half] = kernels::fold(values[i] + prime_.value - product, prime_.value);
          values[i] = kernels::fold(values[i] + product, prime_.value);
        }
  }

  [[nodiscard]] std::vector<Word> powers_of_root(Word order) const {
    const kernels::Multiplier root(rns::root_of_unity(prime_, order), prime_.value);
    std::vector<Word> powers(order, 1);
    for (std::size_t i = 1; i < order; ++i) powers[i] = root.times(powers[i - 1]);
    return powers;
  }

  [[nodiscard]] std::vector<Word> long_gauss_sums() const {
    const std::vector<Word> zetas = powers_of_root(kLongPrime);
    std::vector<Word> sums(layout_.long_axis);
    std::size_t logarithm = 0;
    for (const Word power : SplitLayout::long_powers()) {
      Word& sum = sums[(0 - logarithm++) & (sums.size() - 1)];
      sum = kernels::fold(sum + zetas[power], prime_.value);
    }
    spread(sums, 1);
    return sums;
  }

  /// What each residue of the cofactor stands for: a root of unity, or its dual with all constant factors.
  [[nodiscard]] std::vector<Word> short_roots(Direction direction) const {
    const Word divisor =
        prime_.multiply(prime_.inverse(layout_.shape.index), prime_.power(2, backend_.montgomery_bits));
    std::vector<Word> roots(layout_.cofactor,
                            direction == evaluate ? scale_ : prime_.multiply(scale_, divisor));
    for (const Word factor : layout_.short_primes) {
      const std::vector<Word> zetas = powers_of_root(factor);
      for (std::size_t u = 0; u < roots.size(); ++u)
        roots[u] = prime_.multiply(
            roots[u], direction == evaluate ? zetas[u % factor] : zetas[(roots.size() - u) % factor] - 1);
    }
    return roots;
  }

  [[nodiscard]] std::vector<Word> short_gauss_sums(Direction direction) const {
    const std::vector<Word> roots = short_roots(direction);
    const std::size_t axis = layout_.short_axis;
    const std::size_t order_of_two = layout_.long_axis * kOrderOfTwo / (kLongPrime - 1);
    const Word omega =
        prime_.power(rns::root_of_unity(prime_, layout_.long_axis), layout_.long_axis / kBlocks);
    std::vector<Word> omegas{1};
    while (omegas.size() < kBlocks) omegas.push_back(prime_.multiply(omegas.back(), omega));
    std::vector<Word> sums(kBlocks * axis);
    for (std::size_t block = 0; block < kBlocks; ++block) {
      for (std::size_t i = 0; i < axis; ++i)
        for (std::size_t r = 0; r < order_of_two; ++r) {
          const Word shift = (layout_.skew * i + kLogOfTwo * r) / (layout_.long_axis / kBlocks);
          Word& sum = sums[block * axis + layout_.negated(i)];
          sum = prime_.add(sum, prime_.multiply(roots[(layout_.short_powers[i] << r) % layout_.cofactor],
                                                omegas[bit_reversed(block, kBlocks) * shift % kBlocks]));
        }
      spread(std::span(sums).subspan(block * axis, axis), 1);
    }
    return sums;
  }

  template <typename Diagonal>
  [[nodiscard]] Buffer leaves(Diagonal diagonal) const {
    const std::size_t count = layout_.shape.dimension / 8;
    const std::size_t weights = kernels::split_leaf_weights(std::countr_zero(layout_.short_axis));
    const std::size_t lanes = backend_.lanes;
    Buffer table(count * weights);
    for (std::size_t leaf = 0; leaf < count; ++leaf) {
      const std::size_t lane = leaf & (lanes - 1);
      std::size_t at = (leaf - lane) * weights + lane;
      for (std::size_t groups = 1; groups * layout_.short_axis < 8; groups *= 2)
        for (std::size_t group = 0; group < groups; ++group, at += lanes)
          table.words()[at] = backend_.weight(prime_, twiddles_.words()[leaf * groups + group]);
      for (std::size_t i = 0; i < 8; ++i, at += lanes)
        table.words()[at] = backend_.weight(prime_, diagonal(8 * leaf + i));
    }
    return table;
  }

  const SplitLayout& layout_;
  const Modulus& prime_;
  const kernels::Backend& backend_;
  Buffer twiddles_;
  Word scale_;
};

SplitTables::SplitTables(const SplitLayout& layout, const Modulus& prime, const kernels::Backend& backend)
    : prime_(prime) {
  const Builder builder(layout, prime, backend);
  twiddles_ = builder.twiddles();
  leaves_ = builder.leaves_of_periods();
}

SplitTables::SplitTables(const SplitLayout& layout, const Modulus& prime, const kernels::Backend& backend,
                         const Kernels& kernels)
    : prime_(prime) {
  const Builder builder(layout, prime, backend);
  twiddles_ = builder.twiddles();
  leaves_ = {builder.leaves_of(kernels[evaluate]), builder.leaves_of(kernels[interpolate])};
}

}  // namespace hetool::ring
