#include <fmt/format.h>

#include <map>

#include "base/constant_time.h"
#include "compile/integers/bit_needs.h"
#include "compile/integers/bit_sum.h"
#include "compile/integers/node_lowering.h"

namespace hetool::integers {

using NodeKind = language::Node::Kind;

const Bits& NodeLowering::bits(language::NodeId id) {
  if (const auto known = bits_.find(id); known != bits_.end()) return known->second;
  const ColumnType type = (*graph_)[id].range.type();
  bits_held_ += type.bits;
  if (bits_held_ > kMaxHeldBits)
    throw graph_->query().error_at(
        (*graph_)[id].place,
        fmt::format("the program takes its values apart into over {} bits", kMaxHeldBits),
        "give its columns narrower types, or split it");
  const Bits& made = bits_.emplace(id, make_bits(id).slice(0, type)).first->second;
  for (const Affine& bit : made.bits) builder_->note_bit(bit);
  return made;
}

Bits NodeLowering::make_bits(language::NodeId id) {
  const language::Node& node = (*graph_)[id];
  const ColumnType type = node.range.type();
  if (node.is_constant()) return Bits::of(node.whole_constant());
  if (!node.encrypted && !node.per_row && target_->scalar) return Bits::of(target_->scalar(id));
  if (!node.encrypted) return {add_public_port(id, Form::bits), type.is_signed()};
  if (node.kind == NodeKind::slice) {
    const auto kind = node.is_signed ? ColumnType::Kind::signed_integer : ColumnType::Kind::unsigned_integer;
    return bits(node.terms[0].node).slice(node.position, {kind, node.width});
  }
  const bool is_bitwise =
      node.kind == NodeKind::bit_and || node.kind == NodeKind::bit_or || node.kind == NodeKind::bit_xor;
  if (node.range.is_boolean() && !is_bitwise) return {{whole(id)}};
  if (node.kind == NodeKind::input) return input_bits(node);
  if (node.kind == NodeKind::product) return product_bits(node);
  if (node.kind == NodeKind::total) throw total_has_no_bits(*graph_, id, builder_->is_on_bits());
  if (node.kind == NodeKind::linear) {
    BitSum sum(logic_, type, node.whole_constant());
    for (const language::Term& term : node.terms) sum.add(bits(term.node), term.whole_factor());
    return std::move(sum).finish();
  }
  Bits result{.is_signed = type.is_signed()};
  while (result.bits.size() < type.bits) result.bits.push_back(bit_at(node, result.bits.size()));
  return result;
}

Affine NodeLowering::bit_at(const language::Node& node, std::size_t position) {
  if (node.kind == NodeKind::select)
    return select(node, [&](language::NodeId value) { return bits(value)[position]; });
  std::vector<Affine> operands;
  operands.reserve(node.terms.size());
  for (const language::Term& term : node.terms) operands.push_back(bits(term.node)[position]);
  return builder_->join_all(operands, [&](const Affine& a, const Affine& b) {
    if (node.kind == NodeKind::bit_and) return logic_.both(a, b);
    return node.kind == NodeKind::bit_or ? logic_.either(a, b) : logic_.differ(a, b);
  });
}

Bits NodeLowering::input_bits(const language::Node& node) {
  const std::vector<Affine>& stored = inputs_[node.column];
  if (form_of(node) == Form::bits)
    return Bits{stored, analysis_->inputs[node.column].spec.type.is_signed()}.slice(0, node.range.type());
  if (form_of(node) == Form::whole) throw lacks_bits(analysis_->inputs[node.column].spec, graph_->query());
  Bits result;
  while (result.bits.size() < node.range.type().bits) {
    std::vector<GateBuilder::Term> words;
    for (std::size_t word = 1; word <= stored.size(); ++word)
      if ((word >> result.bits.size() & 1) != 0) words.push_back({&stored[word - 1]});
    result.bits.push_back(builder_->sum(words));
  }
  return result;
}

/// The two narrowest factors first, which keeps the tree balanced and the multipliers small.
Bits NodeLowering::product_bits(const language::Node& node) {
  struct Factor {
    Bits bits;
    Range range;
  };
  const auto multiply = [this](const Bits& left, const Bits& right, const Range& range) {
    BitSum sum(logic_, range.type());
    sum.add_product(left, right);
    return Factor{std::move(sum).finish(), range};
  };
  std::multimap<std::size_t, Factor> by_width;
  const auto put = [&by_width](const Factor& factor) { by_width.emplace(factor.bits.bits.size(), factor); };
  const auto take = [&by_width] { return std::move(by_width.extract(by_width.begin()).mapped()); };
  for (const language::Term& term : node.terms) {
    Factor base{bits(term.node), (*graph_)[term.node].range};
    for (mpz_class exponent = term.whole_factor(); exponent != 0;) {
      if (mpz_odd_p(exponent.get_mpz_t()) != 0) put(base);
      exponent >>= 1;
      if (exponent != 0) base = multiply(base.bits, base.bits, base.range.power(2));
    }
  }
  while (by_width.size() > 1) {
    const Factor left = take();
    const Factor right = take();
    put(multiply(left.bits, right.bits, left.range * right.range));
  }
  return take().bits;
}

}  // namespace hetool::integers
