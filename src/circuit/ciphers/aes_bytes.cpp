#include "circuit/ciphers/aes_bytes.h"

#include <algorithm>

namespace hetool::aes {
namespace {

using Basis = std::vector<Element>;

/// With its conjugate Y^16, a basis of the field over GF(16).
constexpr Element kY = 0x12;
/// GF(4), and three bases of GF(16) whose pairs each span a line over that. Of all such, these give the
/// fewest terms: for the halves of x, for its norm, and for the halves of the cofactor.
constexpr std::array<Element, 2> kSmallBasis{0x01, 0xbc};
constexpr std::array<Element, 4> kHalfBasis{0x01, 0xbc, 0x0c, 0x51};
constexpr std::array<Element, 4> kNormBasis{0x01, 0xbc, 0x51, 0x5d};
constexpr std::array<Element, 4> kCofactorBasis{0xbc, 0xbd, 0xec, 0x5c};

/// To the power 2^count.
Element squared(Element a, std::size_t count) {
  for (; count > 0; --count) a = times(a, a);
  return a;
}

Basis over_both_halves(const std::array<Element, 4>& half, Element first) {
  Basis basis;
  for (const Element factor : {first, squared(first, 4)})
    for (const Element element : half) basis.push_back(times(element, factor));
  return basis;
}

/// For each element, its coordinates as the bits of a number.
std::array<std::uint8_t, 256> coordinates_in(const Basis& basis) {
  std::array<std::uint8_t, 256> coordinates{};
  Basis span{0};
  for (const Element element : basis)
    for (std::size_t i = 0, known = span.size(); i < known; ++i) {
      coordinates[span[i] ^ element] = static_cast<std::uint8_t>(span.size());
      span.push_back(span[i] ^ element);
    }
  return coordinates;
}

/// The products of each wire of `left` with each of `right`, which stand for `map` of their two elements.
template <typename Bilinear>
Value products(Circuit& circuit, const Value& left, const Value& right, Bilinear map) {
  Value all;
  for (std::size_t i = 0; i < left.wires.size(); ++i)
    for (std::size_t j = 0; j < right.wires.size(); ++j) {
      all.wires.push_back(circuit.add_product(left.wires[i], right.wires[j]));
      all.basis.push_back(map(left.basis[i], right.basis[j]));
    }
  return all;
}

/// x^(2^count + 1), in the subfield that x's own is quadratic over. Each half of x spans a line over that, so
/// products within a half cancel.
Value norm(Circuit& circuit, const Value& x, std::size_t count, const Basis& basis) {
  const auto middle = static_cast<std::ptrdiff_t>(count);
  const Value low{{x.wires.begin(), x.wires.begin() + middle}, {x.basis.begin(), x.basis.begin() + middle}};
  const Value high{{x.wires.begin() + middle, x.wires.end()}, {x.basis.begin() + middle, x.basis.end()}};
  const auto times_conjugate = [count](Element a, Element b) { return times(a, squared(b, count)); };
  const Value crossed = products(circuit, low, high, [&](Element a, Element b) {
    return static_cast<Element>(times_conjugate(a, b) ^ times_conjugate(b, a));
  });
  Value squares = x;
  for (Element& element : squares.basis) element = times_conjugate(element, element);
  return sum(circuit, {{crossed}, {squares}}, basis);
}

}  // namespace

Element times(Element a, Element b) {
  unsigned product = 0;
  for (unsigned shifted = a; b != 0; b >>= 1, shifted = shifted << 1 ^ (shifted >> 7) * 0x11b)
    product ^= shifted * (b & 1U);
  return static_cast<Element>(product);
}

Basis byte_basis() { return {1, 2, 4, 8, 16, 32, 64, 128}; }
Basis tower_basis() { return over_both_halves(kHalfBasis, kY); }

Value sum(Circuit& circuit, const std::vector<Term>& terms, const Basis& basis, Element constant) {
  const std::array<std::uint8_t, 256> coordinates = coordinates_in(basis);
  std::vector<std::vector<Wire>> operands(basis.size());
  for (const auto& [value, map] : terms)
    for (std::size_t i = 0; i < value.wires.size(); ++i) {
      const unsigned bits = coordinates[map(value.basis[i])];
      for (std::size_t bit = 0; bit < basis.size(); ++bit)
        if ((bits >> bit & 1) != 0) operands[bit].push_back(value.wires[i]);
    }
  Value total{{}, basis};
  for (std::size_t bit = 0; bit < basis.size(); ++bit)
    total.wires.push_back(circuit.add_sum(operands[bit], (coordinates[constant] >> bit & 1) != 0));
  return total;
}

/// With N = x^17 in GF(16) and D = N^5 in GF(4), the inverse is (x^16 N^4) D^2. Squaring is linear.
Value inverse(Circuit& circuit, const Value& x) {
  const Value n = norm(circuit, x, 4, {kNormBasis.begin(), kNormBasis.end()});
  const Basis basis = over_both_halves(kCofactorBasis, squared(kY, 4));
  const Value cofactor = sum(
      circuit,
      {{products(circuit, x, n, [](Element a, Element b) { return times(squared(a, 4), squared(b, 2)); })}},
      basis);
  const Value d = norm(circuit, n, 2, {kSmallBasis.begin(), kSmallBasis.end()});
  return sum(circuit,
             {{products(circuit, cofactor, d, [](Element a, Element b) { return times(a, squared(b, 1)); })}},
             basis);
}

}  // namespace hetool::aes
