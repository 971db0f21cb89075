#include "ring/power_of_two/prime_slots.h"

#include <algorithm>

#include "rns/primes.h"

namespace hetool::ring {

std::size_t PrimeSlots::count(std::size_t dimension, Word prime) {
  return std::min(dimension, std::size_t{1} << (std::countr_zero(prime - 1) - 1));
}

PrimeSlots::PrimeSlots(std::size_t dimension, Word prime, const kernels::Backend& backend)
    : dimension_(dimension), prime_(prime), backend_(&backend), exponents_(count(dimension, prime), 1) {
  const std::size_t slots = exponents_.size();
  for (std::size_t j = 0, power = 1; j < slots / 2; ++j, power = 5 * power & (2 * slots - 1)) {
    exponents_[j] = power;
    exponents_[slots / 2 + j] = 2 * slots - power;
  }
  if (slots >> kernels::kMinNegacyclicLayers != 0) {
    const NegacyclicTables& tables = tables_.emplace(slots, prime_, backend);
    positions_.reserve(slots);
    for (const std::size_t exponent : exponents_) positions_.push_back(tables.position(exponent));
    return;
  }
  const Word psi = rns::root_of_unity(prime_, 2 * slots);
  for (Word power = 1; powers_.size() < 2 * slots; power = prime_.multiply(power, psi))
    powers_.emplace_back(power, prime);
}

Slots::Values PrimeSlots::evaluate(const Values& coefficients) const {
  Values values(exponents_.size());
  if (tables_) {
    Values work = coefficients;
    backend_->negacyclic_forward(tables_->plan(), work);
    backend_->operand_to_canonical(prime_, work);
    for (std::size_t slot = 0; slot < values.size(); ++slot) values[slot] = work[positions_[slot]];
    return values;
  }
  for (std::size_t slot = 0; slot < values.size(); ++slot)
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Word term = powers_[exponents_[slot] * i & (powers_.size() - 1)].times(coefficients[i]);
      values[slot] = kernels::fold(values[slot] + term, prime_.value);
    }
  return values;
}

Slots::Values PrimeSlots::interpolate(const Values& values) const {
  Values coefficients(exponents_.size());
  if (tables_) {
    for (std::size_t slot = 0; slot < values.size(); ++slot) coefficients[positions_[slot]] = values[slot];
    backend_->canonical_to_product(prime_, coefficients);
    backend_->negacyclic_inverse(tables_->plan(), coefficients);
    return coefficients;
  }
  const kernels::Multiplier scale(prime_.inverse(values.size()), prime_.value);
  for (std::size_t i = 0; i < values.size(); ++i) {
    Word sum = 0;
    for (std::size_t slot = 0; slot < values.size(); ++slot)
      sum += powers_[(0 - exponents_[slot] * i) & (powers_.size() - 1)].times(values[slot]);
    coefficients[i] = scale.times(sum);
  }
  return coefficients;
}

rns::SmallPoly PrimeSlots::encode(const Values& values) const {
  ensure(values.size() == exponents_.size(), "there is a value for each slot");
  const Values coefficients = interpolate(values);
  const std::size_t gap = dimension_ / coefficients.size();
  rns::SmallPoly plaintext(dimension_);
  for (std::size_t i = 0; i < coefficients.size(); ++i)
    plaintext[i * gap] = static_cast<std::int64_t>(coefficients[i]);
  return plaintext;
}

Slots::Decoded PrimeSlots::decode(const rns::SmallPoly& plaintext) const {
  ensure(plaintext.size() >= dimension_, "a plaintext has the ring's length");
  Values coefficients(exponents_.size());
  const std::size_t gap = dimension_ / coefficients.size();
  std::int64_t strays = 0;
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    coefficients[i] = static_cast<Word>(plaintext[i * gap]);
    for (std::size_t between = 1; between < gap; ++between) strays |= plaintext[i * gap + between];
  }
  return {evaluate(coefficients), strays == 0};
}

}  // namespace hetool::ring
