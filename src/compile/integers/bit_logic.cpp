#include "compile/integers/bit_logic.h"

#include <algorithm>

namespace hetool::integers {

Bits Bits::slice(std::size_t position, const ColumnType& type) const {
  Bits result{.is_signed = type.is_signed()};
  while (result.bits.size() < type.bits) result.bits.push_back((*this)[position + result.bits.size()]);
  return result;
}

Bits Bits::of(const mpz_class& constant) {
  const ColumnType type = Range{constant, constant}.type();
  Bits result{.is_signed = type.is_signed()};
  for (std::size_t bit = 0; bit < type.bits; ++bit)
    result.bits.push_back({.constant = mpz_tstbit(constant.get_mpz_t(), bit)});
  return result;
}

Affine BitLogic::both(const Affine& a, const Affine& b) const {
  if (a == b) return a;
  if (a.terms.size() == b.terms.size() && a == opposite(b)) return {};
  for (const Affine* bit : {&a, &b}) builder_->note_bit(*bit);
  return builder_->multiply(a, b);
}

Affine BitLogic::either(const Affine& a, const Affine& b) const {
  const Affine overlap = both(a, b);
  return builder_->sum({{&a}, {&b}, {&overlap, -1}});
}

Affine BitLogic::differ(const Affine& a, const Affine& b) const {
  const Affine overlap = builder_->is_on_bits() ? Affine{} : both(a, b);
  return builder_->sum({{&a}, {&b}, {&overlap, -2}});
}

Affine BitLogic::choose(const Affine& condition, const Affine& then, const Affine& otherwise) const {
  const Affine change = builder_->multiply(condition, builder_->sum({{&then}, {&otherwise, -1}}));
  return builder_->sum({{&otherwise}, {&change}});
}

BitLogic::Digits BitLogic::add(std::vector<Affine> bits) const {
  const bool is_full = bits.size() == 3;
  bits.resize(3);
  const Affine partial = differ(bits[0], bits[1]);
  if (!is_full) return {partial, both(bits[0], bits[1])};
  // Modulo 2 this takes one product. Otherwise the carry is a sum of the two that the XORs have made.
  if (builder_->is_on_bits()) return {differ(partial, bits[2]), choose(partial, bits[2], bits[0])};
  const Affine early = both(bits[0], bits[1]);
  const Affine late = both(partial, bits[2]);
  return {differ(partial, bits[2]), builder_->sum({{&early}, {&late}})};
}

Affine BitLogic::equal(const Bits& a, const Bits& b) const {
  // One more position tells a negative value from a large one.
  const std::size_t width = std::max(a.bits.size(), b.bits.size()) + (a.is_signed == b.is_signed ? 0 : 1);
  std::vector<Affine> alike;
  for (std::size_t bit = 0; bit < width; ++bit) {
    Affine same = opposite(differ(a[bit], b[bit]));
    if (alike.empty() || same != alike.back()) alike.push_back(std::move(same));
  }
  return builder_->join_all(alike, [this](const Affine& x, const Affine& y) { return both(x, y); });
}

Affine BitLogic::whole(const Bits& value) const {
  std::vector<GateBuilder::Term> terms;
  terms.reserve(value.bits.size());
  for (std::size_t bit = 0; bit < value.bits.size(); ++bit)
    terms.push_back({&value.bits[bit], value.weight(bit)});
  return builder_->sum(terms);
}

}  // namespace hetool::integers
