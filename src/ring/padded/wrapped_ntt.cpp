#include "ring/padded/wrapped_ntt.h"

#include <algorithm>

#include "kernels/multiplier.h"

namespace hetool::ring {
namespace {

/// Each layer of the cyclic tree starts with the same twiddles: 1, and then the negacyclic tree's, node by
/// node.
Buffer cyclic_tree(std::size_t length, const kernels::Modulus& prime) {
  const Buffer negacyclic = NegacyclicTables::twiddles_by_node(length, prime);
  Buffer tree(length);
  tree.words()[0] = 1;
  for (std::size_t nodes = 1; nodes < length; nodes *= 2)
    std::ranges::copy(negacyclic.words().first(nodes), &tree.words()[nodes]);
  return tree;
}

/// The inverse kernel wants minus the inverse of each twiddle, at the mirror image of its node.
Buffer cyclic_inverse_tree(std::size_t length, const kernels::Modulus& prime) {
  Buffer negated_inverses = NegacyclicTables::twiddles_by_node(length, prime);
  const std::span<Word> twiddles = negated_inverses.words();
  twiddles[0] = prime.value - 1;
  for (std::size_t nodes = 1; nodes < length; nodes *= 2)
    std::ranges::reverse(twiddles.subspan(nodes, nodes));
  Buffer tree(length);
  tree.words()[0] = 1;
  for (std::size_t nodes = 1; nodes < length; nodes *= 2)
    std::ranges::reverse_copy(twiddles.first(nodes), &tree.words()[nodes]);
  return tree;
}

}  // namespace

Word public_residue(std::int64_t coefficient, const kernels::Modulus& prime) {
  const auto size = static_cast<Word>(std::abs(coefficient));
  const Word reduced = size < prime.value ? size : size % prime.value;
  return coefficient < 0 ? prime.negate(reduced) : reduced;
}

WrappedNtt::WrappedNtt(Wrap wrap, std::size_t length, const kernels::Modulus& prime,
                       const kernels::Backend& backend)
    : length_(length),
      prime_(prime),
      backend_(&backend),
      tables_(wrap == Wrap::cyclic ? cyclic_tree(length, prime)
                                   : NegacyclicTables::twiddles_by_node(length, prime),
              prime, backend) {
  if (wrap == Wrap::cyclic) cyclic_inverse_.emplace(cyclic_inverse_tree(length, prime), prime, backend);
}

void WrappedNtt::forward(std::span<Word> values) const {
  backend_->negacyclic_forward(tables_.plan(), values);
}

void WrappedNtt::inverse(std::span<Word> values) const {
  backend_->negacyclic_inverse(inverse_tables().plan(), values);
}

void WrappedNtt::inverse_and_halve(std::span<Word> values) const {
  backend_->negacyclic_inverse(inverse_tables().halving_plan(), values);
}

Buffer WrappedNtt::values_of(std::span<const std::int64_t> polynomial) const {
  Buffer buffer(length_);
  const std::span<Word> values = buffer.words();
  std::ranges::fill(values, 0);
  for (std::size_t i = 0; i < polynomial.size(); ++i) {
    const bool is_negated = !cyclic_inverse_ && (i & length_) != 0;
    Word& value = values[i & (length_ - 1)];
    value = prime_.add(value, public_residue(is_negated ? -polynomial[i] : polynomial[i], prime_));
  }
  forward(values);
  backend_->operand_to_canonical(prime_, values);
  return buffer;
}

Buffer WrappedNtt::weights_of(std::span<const std::int64_t> polynomial) const {
  Buffer weights = values_of(polynomial);
  const kernels::Multiplier as_product(prime_.power((prime_.value + 1) / 2, backend_->montgomery_bits),
                                       prime_.value);
  for (Word& value : weights.words()) value = backend_->weight(prime_, as_product.times(value));
  return weights;
}

}  // namespace hetool::ring
