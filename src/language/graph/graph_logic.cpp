#include <algorithm>
#include <array>
#include <set>

#include "language/graph/graph.h"

namespace hetool::language {

using NodeKind = Node::Kind;

mpz_class apply_bitwise(NodeKind kind, const mpz_class& left, const mpz_class& right) {
  if (kind == NodeKind::bit_and) return left & right;
  return kind == NodeKind::bit_or ? mpz_class(left | right) : mpz_class(left ^ right);
}

mpz_class apply_slice(const Node& slice, const mpz_class& value) {
  mpz_class bits = value >> slice.position;
  mpz_fdiv_r_2exp(bits.get_mpz_t(), bits.get_mpz_t(), slice.width);
  if (slice.is_signed && bit_length(bits) == slice.width) bits -= mpz_class(1) << slice.width;
  return bits;
}

NodeId Graph::equal(NodeId left, NodeId right) {
  const NodeId id = linear({{left}, {right, -1}});
  const Node& difference = nodes_[id];
  if (!difference.range.holds({})) return constant(0);
  if (difference.is_constant()) return constant(1);
  Node result{.kind = NodeKind::equal, .range = {0, 1}};
  if (difference.modulus != 0 || difference.kind != NodeKind::linear) {
    result.terms = {{id}, {constant(0)}};
  } else {
    // Two sides with positive weights need no subtraction, and often no addition.
    std::array<std::vector<Term>, 2> sides;
    const int sign = sgn(difference.terms[0].factor);
    for (const Term& term : difference.terms)
      sides[sgn(term.factor) == sign ? 0 : 1].push_back({term.node, abs(term.factor)});
    result.terms = {{linear(sides[0])}, {linear(sides[1], -sign * difference.whole_constant())}};
  }
  if (difference.modulus == 0 && difference.range.size() == 2)
    return linear({{id, difference.range.lowest == 0 ? -1 : 1}}, 1);
  return add(std::move(result));
}

NodeId Graph::less(NodeId left, NodeId right) {
  // With the 1 taken off, its bits are those of right + ~left, and no carry comes in.
  const NodeId gap = linear({{right}, {left, -1}}, -1);
  const Range range = nodes_[gap].range;
  if (range.lowest >= 0 || range.highest < 0) return constant(range.lowest >= 0 ? 1 : 0);
  if (range.size() == 2) return linear({{gap}}, 1);
  return opposite(slice(gap, range.type().bits - 1, 1, false));
}

NodeId Graph::slice(NodeId value, std::size_t position, std::size_t width, bool is_signed) {
  Node result{.kind = NodeKind::slice,
              .terms = {{value}},
              .position = position,
              .width = width,
              .is_signed = is_signed};
  const Range& source = nodes_[value].range;
  const Range shifted{source.lowest >> position, source.highest >> position};
  result.range = {apply_slice(result, source.lowest), apply_slice(result, source.highest)};
  if (position == 0 && result.range == source) return value;
  // Unless both ends have moved by the same amount, it wraps round between them.
  if (result.range.size() != shifted.size())
    result.range =
        Range::of({is_signed ? ColumnType::Kind::signed_integer : ColumnType::Kind::unsigned_integer, width});
  return add(std::move(result));
}

NodeId Graph::bitwise(NodeKind kind, const std::vector<NodeId>& operands) {
  const int neutral = kind == NodeKind::bit_and ? -1 : 0;
  mpz_class folded = neutral;
  std::set<NodeId> others;
  for (const NodeId id : operands) {
    if (nodes_[id].is_constant())
      folded = apply_bitwise(kind, folded, nodes_[id].whole_constant());
    else if (!others.insert(id).second && kind == NodeKind::bit_xor)
      others.erase(id);
  }
  if (folded != neutral || others.empty()) others.insert(constant(folded));
  if (others.size() == 1) return *others.begin();

  Node result{.kind = kind};
  Range all;
  std::optional<mpz_class> least_natural;
  for (const NodeId id : others) {
    result.terms.push_back({id});
    const Range& range = nodes_[id].range;
    all = all.joined(range);
    if (range.lowest >= 0) least_natural = std::min(least_natural.value_or(range.highest), range.highest);
  }
  result.range =
      kind == NodeKind::bit_and && least_natural ? Range{0, *least_natural} : Range::of(all.type());
  return add(std::move(result));
}

}  // namespace hetool::language
