#include "ring/catalogue.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ring/constant_slot.h"
#include "ring/cyclotomic.h"
#include "ring/fermat/bit_slots.h"
#include "ring/fermat/fermat_ring.h"
#include "ring/padded/idempotent_slots.h"
#include "ring/padded/montgomery_slots.h"
#include "ring/padded/padded_ring.h"
#include "ring/power_of_two/power_of_two_ring.h"
#include "ring/power_of_two/prime_slots.h"
#include "ring/split/split_ring.h"
#include "ring/split/split_slots.h"
#include "rns/primes.h"

namespace hetool::ring {
namespace {

constexpr std::size_t kMinIndex = 3;
constexpr std::size_t kMaxDimension = std::size_t{1} << kernels::kMaxNegacyclicLayers;
/// Larger indices are refused without being factored.
constexpr std::size_t kIndexLimit = std::size_t{1} << 31;

std::vector<RingShape> fermat_shapes() {
  std::vector<RingShape> shapes;
  for (const FermatLayout& layout : fermat_layouts()) shapes.push_back(layout.shape);
  return shapes;
}

std::vector<RingShape> power_of_two_shapes() {
  std::vector<RingShape> shapes;
  for (std::size_t layers = kernels::kMinNegacyclicLayers; layers <= kernels::kMaxNegacyclicLayers; ++layers)
    shapes.push_back(PowerOfTwoRing::shape_of(std::size_t{1} << layers));
  return shapes;
}

const FermatLayout& layout_of(const RingShape& shape) {
  const FermatLayout* layout = find_fermat_layout(shape.index);
  if (layout == nullptr) throw std::logic_error("the ring is in the catalogue");
  return *layout;
}

bool has_bit_slots(const RingShape& shape, Word plain_modulus) {
  return plain_modulus == 2 && shape.index % 2 == 1;
}

bool has_prime_slots(const RingShape& shape, Word plain_modulus) {
  return shape.is_power_of_two() && plain_modulus != 2 && rns::is_prime(plain_modulus);
}

}  // namespace

const std::vector<RingShape>& rings_for(Word plain_modulus) {
  static const std::vector<RingShape> fermat = fermat_shapes();
  static const std::vector<RingShape> powers_of_two = power_of_two_shapes();
  return plain_modulus == 2 ? fermat : powers_of_two;
}

const std::vector<RingShape>& split_rings() {
  static const std::vector<RingShape> shapes = [] {
    std::vector<RingShape> all;
    all.reserve(kSplitCofactors.size());
    for (const Word cofactor : kSplitCofactors) all.push_back(SplitLayout(cofactor * kLongPrime).shape);
    return all;
  }();
  return shapes;
}

const RingShape* find_ring(std::size_t index, Word plain_modulus) {
  for (const RingShape& shape : rings_for(plain_modulus))
    if (shape.index == index) return &shape;
  return nullptr;
}

std::optional<std::string> problem_with_ring(std::size_t index, Reduction reduction) {
  if (reduction == Reduction::split) {
    std::vector<std::size_t> indices;
    for (const RingShape& shape : split_rings()) indices.push_back(shape.index);
    if (std::ranges::count(indices, index) > 0) return std::nullopt;
    return fmt::format("a split ring has one of the indices {}, found {}", fmt::join(indices, ", "), index);
  }
  if (index < kMinIndex)
    return fmt::format("the cyclotomic index must be at least {}, found {}", kMinIndex, index);
  if (index > kIndexLimit)
    return fmt::format("the ring of index {} has a dimension past the limit of {}", index, kMaxDimension);
  const std::size_t dimension = totient(index);
  if (dimension > kMaxDimension)
    return fmt::format("the ring of index {} has dimension {}, past the limit of {}", index, dimension,
                       kMaxDimension);
  if (reduction == Reduction::negacyclic && find_ring(index, 0) == nullptr)
    return fmt::format(
        "the negacyclic transform needs an index that is a power of two from {} to {}, found {}",
        rings_for(0).front().index, rings_for(0).back().index, index);
  if (reduction == Reduction::tensor && find_fermat_layout(index) == nullptr) {
    std::vector<std::size_t> indices;
    for (const FermatLayout& layout : fermat_layouts()) indices.push_back(layout.shape.index);
    return fmt::format("the tensor transform needs one of the indices {}, found {}", fmt::join(indices, ", "),
                       index);
  }
  if (reduction == Reduction::montgomery && std::has_single_bit(index))
    return fmt::format(
        "Montgomery's reduction is not defined for the index {}: for a power of two, its factor X^(N/2) + 1 "
        "has no inverse in the ring",
        index);
  return std::nullopt;
}

RingShape shape_of(std::size_t index, Reduction reduction) {
  ensure(!problem_with_ring(index, reduction), "there is a ring of this index and reduction");
  if (reduction == Reduction::negacyclic) return PowerOfTwoRing::shape_of(index / 2);
  if (reduction == Reduction::tensor) return find_fermat_layout(index)->shape;
  if (reduction == Reduction::split) return SplitLayout(index).shape;
  return PaddedRing::shape_of(index, reduction);
}

double montgomery_gain(const RingShape& shape) {
  return shape.reduction == Reduction::montgomery ? MontgomeryFactor(shape.index).gain() : 1;
}

std::size_t slot_count(const RingShape& shape, Word plain_modulus) {
  if (has_bit_slots(shape, plain_modulus)) return count_factors(shape.index, 2);
  return has_prime_slots(shape, plain_modulus) ? PrimeSlots::count(shape.dimension, plain_modulus) : 1;
}

std::unique_ptr<Ring> make_ring(const RingShape& shape, const kernels::Backend& backend) {
  if (shape.is_split()) return std::make_unique<SplitRing>(shape.index, backend);
  if (shape.is_padded()) return std::make_unique<PaddedRing>(shape, backend);
  if (shape.is_power_of_two()) return std::make_unique<PowerOfTwoRing>(shape.dimension, backend);
  return std::make_unique<FermatRing>(layout_of(shape), backend);
}

std::unique_ptr<Slots> make_slots(const RingShape& shape, Word plain_modulus,
                                  const kernels::Backend& backend) {
  if (has_prime_slots(shape, plain_modulus))
    return std::make_unique<PrimeSlots>(shape.dimension, plain_modulus, backend);
  if (!has_bit_slots(shape, plain_modulus)) return std::make_unique<ConstantSlot>(shape, plain_modulus);
  if (shape.is_split()) return std::make_unique<SplitSlots>(shape.index, backend);
  if (shape.is_padded()) return std::make_unique<IdempotentSlots>(shape.index);
  return std::make_unique<BitSlots>(layout_of(shape));
}

std::unique_ptr<Slots> make_montgomery_slots(const RingShape& shape, Word plain_modulus,
                                             const kernels::Backend& backend) {
  std::unique_ptr<Slots> plain = make_slots(shape, plain_modulus, backend);
  if (shape.reduction != Reduction::montgomery) return plain;
  return std::make_unique<MontgomerySlots>(std::move(plain), shape.index, plain_modulus);
}

}  // namespace hetool::ring
