#pragma once

#include <functional>

#include "circuit/circuit.h"

/// Arithmetic in the field of AES, as gates.
namespace hetool::aes {

/// An element of GF(2^8), as AES writes it.
using Element = std::uint8_t;

[[nodiscard]] Element times(Element a, Element b);

/// The element that is the sum of `basis[i]` over the wires that are 1.
struct Value {
  std::vector<Wire> wires;
  std::vector<Element> basis;
};

/// The bits of a byte; and the basis in which `inverse` takes its argument.
[[nodiscard]] std::vector<Element> byte_basis();
[[nodiscard]] std::vector<Element> tower_basis();

struct Term {
  Value value;
  /// Any map that is linear over GF(2); by default, none.
  std::function<Element(Element)> map = std::identity();
};

/// One XOR for each wire of the result, which has to lie in the span of `basis`.
[[nodiscard]] Value sum(Circuit& circuit, const std::vector<Term>& terms, const std::vector<Element>& basis,
                        Element constant = 0);

/// x^254, in 22 sums of products.
[[nodiscard]] Value inverse(Circuit& circuit, const Value& x);

}  // namespace hetool::aes
