#include "ring/automorphism.h"

#include <numeric>
#include <tuple>

#include "base/parallel.h"
#include "kernels/multiplier.h"
#include "ring/catalogue.h"
#include "ring/fermat/fermat_layout.h"
#include "ring/split/split_layout.h"

namespace hetool::ring {
namespace {

/// Units modulo the index. In every ring of the catalogue their number is a power of two.
class Subgroup {
 public:
  explicit Subgroup(std::size_t index) : holds_(index) { holds_[1] = true; }

  [[nodiscard]] std::size_t size() const { return members_.size(); }

  /// Modulo this group; 0 if it exceeds `most`, as it does for what is not a unit.
  [[nodiscard]] std::size_t order_of(std::size_t unit, std::size_t most) const {
    for (std::size_t order = 1; order <= most; order *= 2, unit = unit * unit % holds_.size())
      if (holds_[unit]) return order;
    return 0;
  }

  void add(std::size_t unit) {
    const std::size_t count = size() * (order_of(unit, holds_.size()) - 1);
    for (std::size_t i = 0; i < count; ++i)
      holds_[members_.emplace_back(members_[i] * unit % holds_.size())] = true;
  }

 private:
  std::vector<bool> holds_;
  std::vector<std::size_t> members_{1};
};

std::vector<Rotation> rotations_along_axes(const SplitLayout& layout, std::size_t radix) {
  std::vector<Rotation> rotations;
  std::size_t position = 1;
  for (const std::size_t end : {layout.short_axis, layout.shape.dimension})
    for (; position < end; position *= rotations.back().order)
      rotations.push_back({layout.exponent(position), std::min(radix, end / position)});
  return rotations;
}

std::vector<Rotation> find_rotations(const RingShape& shape, std::size_t slots, std::size_t radix) {
  if (slots == 1) return {};
  if (shape.is_split()) return rotations_along_axes(SplitLayout(shape.index), radix);
  Subgroup reached(shape.index);
  reached.add(shape.is_power_of_two() ? (2 * slots + 1) % shape.index : 2);
  std::vector<Rotation> rotations;
  while (reached.size() < shape.dimension) {
    const std::size_t most = std::min(radix, shape.dimension / reached.size());
    Rotation best;
    for (std::size_t exponent = 3; exponent < shape.index && best.order < most; ++exponent)
      if (const std::size_t order = reached.order_of(exponent, most); order > best.order)
        best = {exponent, order};
    reached.add(rotations.emplace_back(best).exponent);
  }
  return rotations;
}

}  // namespace

Automorphism::Automorphism(const RingShape& shape, std::size_t exponent) : sources_(shape.dimension) {
  ensure(std::gcd(exponent, shape.index) == 1, "an automorphism's exponent is a unit");
  if (shape.is_power_of_two()) {
    for (std::uint32_t i = 0; i < shape.dimension; ++i) {
      const std::size_t power = i * exponent & (shape.index - 1);
      sources_[power & (shape.dimension - 1)] = 2 * i + (power >= shape.dimension ? 1 : 0);
    }
    return;
  }
  if (shape.is_split()) {
    const SplitLayout layout(shape.index);
    const std::size_t step = layout.position(exponent);
    for (std::uint32_t i = 0; i < shape.dimension; ++i) sources_[layout.sum(i, step)] = 2 * i;
    return;
  }
  const FermatLayout* layout = find_fermat_layout(shape.index);
  if (layout == nullptr || shape.is_padded())
    throw std::logic_error("automorphisms permute the ring's basis");
  const std::vector<Word> powers = layout->exponents();
  std::vector<std::size_t> positions(shape.index);
  for (std::size_t i = 0; i < powers.size(); ++i) positions[powers[i]] = i;
  for (std::uint32_t i = 0; i < powers.size(); ++i)
    sources_[positions[powers[i] * exponent % shape.index]] = 2 * i;
}

Poly Automorphism::apply(const Poly& x) const {
  Poly result(x.basis(), sources_.size());
  parallel_for(x.basis().size(), [&](std::size_t limb) {
    const Modulus& prime = x.basis()[limb];
    const std::span<const Word> in = x.limb(prime);
    const std::span<Word> out = result.limb(prime);
    for (std::size_t i = 0; i < out.size(); ++i) {
      const Word value = in[sources_[i] / 2];
      const Word negated = kernels::fold(prime.value - value, prime.value);
      out[i] = value ^ ((value ^ negated) & (0 - Word{sources_[i] % 2}));
    }
  });
  return result;
}

std::size_t shifting_exponent(const RingShape& shape, std::size_t shift) {
  return SplitLayout(shape.index).exponent(shift);
}

const std::vector<Rotation>& summing_rotations(const RingShape& shape, Word plain_modulus,
                                               std::size_t radix) {
  static const Cache<std::tuple<std::size_t, std::size_t, std::size_t>, std::vector<Rotation>> known;
  const std::size_t slots = slot_count(shape, plain_modulus);
  return known.get({shape.index, slots, radix}, [&] { return find_rotations(shape, slots, radix); });
}

}  // namespace hetool::ring
