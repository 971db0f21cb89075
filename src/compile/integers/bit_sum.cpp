#include "compile/integers/bit_sum.h"

#include <algorithm>
#include <bit>

namespace hetool::integers {
namespace {

/// The lower part is a power of two, so that all prefixes share it.
std::size_t middle_of(std::size_t first, std::size_t last) {
  return first + std::bit_floor(last - first - 1);
}

}  // namespace

/// All but a few bits in each position take an adder, and this is known before they fill the memory.
void BitSum::require_room_for(std::size_t bits) const {
  logic_.builder().require_room(bits - std::min(bits, 3 * type_.bits));
}

void BitSum::add_bit(const Affine& bit, const mpz_class& weight) {
  if (bit.is_constant())
    constant_ += bit.constant.value() * weight;
  else
    weights_[bit] += weight;
  require_room_for(weights_.size());
}

void BitSum::add(const Bits& value, const mpz_class& weight) {
  for (std::size_t bit = 0; bit < value.bits.size(); ++bit)
    add_bit(value.bits[bit], weight * value.weight(bit));
}

void BitSum::add_product(const Bits& left, const Bits& right) {
  // Each pair of bits takes a product, and then a full adder.
  logic_.builder().require_room(2 * left.bits.size() * right.bits.size());
  for (std::size_t i = 0; i < left.bits.size(); ++i)
    for (std::size_t j = 0; j < right.bits.size() && i + j < type_.bits; ++j)
      add_bit(logic_.both(left.bits[i], right.bits[j]), left.weight(i) * right.weight(j));
}

void BitSum::put(std::size_t position, const Affine& bit) {
  if (position < positions_.size() && bit != Affine{})
    positions_[position].emplace(logic_.builder().depth(bit), bit);
}

/// A weight in its non-adjacent form has the fewest digits. For a digit of -1, -x = (1 - x) - 1.
void BitSum::spread_weights() {
  positions_.resize(type_.bits);
  std::size_t placed = 0;
  for (auto& [bit, weight] : weights_)
    while (weight != 0) {
      const std::size_t position = mpz_scan1(weight.get_mpz_t(), 0);
      const mpz_class unit = mpz_class(1) << position;
      const bool negative = mpz_tstbit(weight.get_mpz_t(), position + 1) != 0;
      if (position < type_.bits) require_room_for(++placed);
      put(position, negative ? logic_.opposite(bit) : bit);
      weight += negative ? unit : mpz_class(-unit);
      if (negative) constant_ -= unit;
    }
  for (std::size_t position = 0; position < type_.bits; ++position)
    put(position, {.constant = mpz_tstbit(constant_.get_mpz_t(), position)});
}

BitLogic::Digits BitSum::add_shallowest(std::size_t position, std::size_t count) {
  Position& bits = positions_[position];
  std::vector<Affine> taken;
  while (taken.size() < count) taken.push_back(std::move(bits.extract(bits.begin()).mapped()));
  return logic_.add(std::move(taken));
}

Affine BitSum::propagates(std::size_t first, std::size_t last) {
  if (const auto known = propagates_.find({first, last}); known != propagates_.end()) return known->second;
  const std::size_t middle = middle_of(first, last);
  const Affine lower = propagates(first, middle);
  return propagates_[{first, last}] = logic_.both(lower, propagates(middle, last));
}

Affine BitSum::generates(std::size_t first, std::size_t last) {
  if (const auto known = generates_.find({first, last}); known != generates_.end()) return known->second;
  const std::size_t middle = middle_of(first, last);
  const Affine lower = generates(first, middle);
  const Affine upper = generates(middle, last);
  const Affine passed = lower == Affine{} ? lower : logic_.both(propagates(middle, last), lower);
  // The two exclude each other, so their OR is a sum.
  return generates_[{first, last}] = logic_.builder().sum({{&upper}, {&passed}});
}

Bits BitSum::finish() && {
  spread_weights();
  bool may_carry = false;
  for (std::size_t position = 0; position < type_.bits; ++position) {
    // Where no carry comes in there is room for a third bit. Elsewhere a half adder takes the odd one, since
    // a full adder on the last three would make the carries ripple.
    const std::size_t room = may_carry ? 2 : 3;
    while (positions_[position].size() > room) {
      const bool is_last = positions_[position].size() == room + 1 && may_carry;
      const BitLogic::Digits digits = add_shallowest(position, is_last ? 2 : 3);
      put(position, digits.sum);
      put(position + 1, digits.carry);
    }
    const BitLogic::Digits digits = add_shallowest(position, positions_[position].size());
    may_carry = may_carry || digits.carry != Affine{};
    propagates_[{position, position + 1}] = digits.sum;
    generates_[{position, position + 1}] = digits.carry;
  }
  Bits result{{propagates(0, 1)}, type_.is_signed()};
  for (std::size_t position = 1; position < type_.bits; ++position) {
    const Affine carry = generates(0, position);
    result.bits.push_back(logic_.differ(propagates(position, position + 1), carry));
  }
  return result;
}

}  // namespace hetool::integers
