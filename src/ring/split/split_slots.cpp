#include "ring/split/split_slots.h"

#include "ring/binary_field.h"
#include "rns/primes.h"

namespace hetool::ring {
namespace {

/// A period is the trace of zeta^u, and its dual that of the product of zeta_p^-u - 1 over the index's
/// primes.
SplitTables::Kernels periods_modulo_two(const SplitLayout& layout) {
  const BinaryField field(kOrderOfTwo);
  const Word index = layout.shape.index;
  const Word zeta = field.root_of_unity(index);
  const auto root_for = [&](Word prime) {
    Word idempotent = index / prime;
    while (idempotent % prime != 1) idempotent += index / prime;
    return field.power(zeta, idempotent);
  };
  std::vector<Word> long_roots{1, root_for(kLongPrime)};
  while (long_roots.size() < kLongPrime)
    long_roots.push_back(field.multiply(long_roots.back(), long_roots[1]));

  // The trace of a product is linear in the second factor, so a mask of its bits stands for the first.
  std::array<std::vector<Word>, 2> masks;
  for (const Word residue : layout.short_powers)
    for (const auto direction : {SplitTables::evaluate, SplitTables::interpolate}) {
      Word factor = 1;
      for (const Word prime : layout.short_primes)
        factor = field.multiply(factor, direction == SplitTables::evaluate
                                            ? field.power(root_for(prime), residue)
                                            : field.power(root_for(prime), layout.cofactor - residue) ^ 1);
      Word& mask = masks[direction].emplace_back();
      for (std::size_t bit = 0; bit < kOrderOfTwo; ++bit)
        mask |= field.trace(field.multiply(factor, Word{1} << bit)) << bit;
    }

  SplitTables::Kernels kernels;
  for (std::size_t at = 0; at < layout.shape.dimension; ++at) {
    const Word power = SplitLayout::long_powers()[layout.long_logarithm(at)];
    const auto push = [&](SplitTables::Direction direction, Word element) {
      kernels[direction].push_back(std::popcount(element & masks[direction][at % layout.short_axis]) & 1);
    };
    push(SplitTables::evaluate, long_roots[power]);
    push(SplitTables::interpolate, long_roots[kLongPrime - power] ^ 1);
  }
  return kernels;
}

}  // namespace

SplitSlots::SplitSlots(const SplitLayout& layout, const kernels::Backend& backend)
    : backend_(&backend),
      slots_(layout.shape.dimension),
      tables_(layout, rns::largest_primes(1, layout.long_axis)[0], backend, periods_modulo_two(layout)) {}

Slots::Values SplitSlots::apply(SplitTables::Direction direction, Values bits) const {
  ensure(bits.size() == slots_, "there is a bit for each slot");
  const kernels::TensorPlan plan = tables_.plan(direction);
  backend_->tensor_forward(plan, bits);
  backend_->operand_to_canonical(plan.modulus, bits);
  for (Word& sum : bits) sum &= 1;
  return bits;
}

SmallPoly SplitSlots::encode(const Values& values) const {
  const Values coefficients = apply(SplitTables::interpolate, values);
  return {coefficients.begin(), coefficients.end()};
}

Slots::Decoded SplitSlots::decode(const SmallPoly& plaintext) const {
  return {apply(SplitTables::evaluate, {plaintext.begin(), plaintext.end()}), true};
}

}  // namespace hetool::ring
