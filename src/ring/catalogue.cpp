#include "ring/catalogue.h"

#include "ring/bit_slots.h"
#include "ring/fermat_ring.h"
#include "ring/power_of_two_ring.h"
#include "ring/prime_slots.h"

namespace hetool::ring {
namespace {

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

}  // namespace

const std::vector<RingShape>& rings_for(Word plain_modulus) {
  static const std::vector<RingShape> fermat = fermat_shapes();
  static const std::vector<RingShape> powers_of_two = power_of_two_shapes();
  return plain_modulus == 2 ? fermat : powers_of_two;
}

const RingShape* find_ring(std::size_t index, Word plain_modulus) {
  for (const RingShape& shape : rings_for(plain_modulus))
    if (shape.index == index) return &shape;
  return nullptr;
}

std::size_t slot_count(const RingShape& shape, Word plain_modulus) {
  return shape.is_power_of_two() ? PrimeSlots::count(shape.dimension, plain_modulus) : layout_of(shape).slots;
}

std::unique_ptr<Ring> make_ring(const RingShape& shape, const kernels::Backend& backend) {
  if (shape.is_power_of_two()) return std::make_unique<PowerOfTwoRing>(shape.dimension, backend);
  return std::make_unique<FermatRing>(layout_of(shape), backend);
}

std::unique_ptr<Slots> make_slots(const RingShape& shape, Word plain_modulus,
                                  const kernels::Backend& backend) {
  if (shape.is_power_of_two()) return std::make_unique<PrimeSlots>(shape.dimension, plain_modulus, backend);
  return std::make_unique<BitSlots>(layout_of(shape));
}

}  // namespace hetool::ring
