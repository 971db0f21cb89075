#include "circuit/rewrite/graph.h"

#include <algorithm>
#include <bit>

#include "base/word.h"

namespace hetool::rewrite {

Literal Graph::add_sum(Literal left, Literal right) {
  const bool negated = left.is_negated() != right.is_negated();
  const Literal low(std::min(left.node(), right.node()));
  const Literal high(std::max(left.node(), right.node()));
  if (low == high) return kZero.negated_if(negated);
  return (low == kZero ? high : find_or_add(Node::Kind::sum, low, high)).negated_if(negated);
}

Literal Graph::add_product(Literal left, Literal right) {
  if (right < left) std::swap(left, right);
  if (left == kZero || left == !right) return kZero;
  if (left == kOne || left == right) return right;
  return find_or_add(Node::Kind::product, left, right);
}

Literal Graph::add_product(std::vector<Literal> factors) {
  if (factors.empty()) return kOne;
  const auto is_later = [this](Literal one, Literal other) {
    return std::pair(depth(one), one) > std::pair(depth(other), other);
  };
  std::ranges::make_heap(factors, is_later);
  while (factors.size() > 1) {
    std::ranges::pop_heap(factors, is_later);
    const Literal earliest = factors.back();
    factors.pop_back();
    std::ranges::pop_heap(factors, is_later);
    factors.back() = add_product(earliest, factors.back());
    std::ranges::push_heap(factors, is_later);
  }
  return factors[0];
}

Literal Graph::add_choice(const std::vector<Literal>& options) {
  std::vector<Literal> distinct;
  Node choice{.kind = Node::Kind::choice, .depth = depth(options[0])};
  for (const Literal option : options) {
    if (option.node() < first_gate()) return option;
    if (std::ranges::find(distinct, option) == distinct.end()) distinct.push_back(option);
    choice.depth = std::min(choice.depth, depth(option));
  }
  if (distinct.size() == 1) return distinct[0];
  choice.choice_index = static_cast<std::uint32_t>(choices_.size());
  choices_.push_back(std::move(distinct));
  nodes_.push_back(choice);
  return Literal(size() - 1);
}

Depth Graph::depth() const {
  Depth deepest = 0;
  for (const Literal output : outputs_) deepest = std::max(deepest, depth(output));
  return deepest;
}

std::vector<std::uint32_t> Graph::count_readers() const {
  std::vector<std::uint32_t> readers(size());
  for (const Literal output : outputs_) ++readers[output.node()];
  for (NodeId gate = size(); gate-- > first_gate();)
    if (readers[gate] > 0)
      for (const Literal operand : {nodes_[gate].left, nodes_[gate].right}) ++readers[operand.node()];
  return readers;
}

Literal Graph::find_or_add(Node::Kind kind, Literal left, Literal right) {
  if (slots_.size() < 2 * nodes_.size()) {
    slots_.assign(std::bit_ceil(3 * nodes_.size()), 0);
    for (NodeId gate = first_gate(); gate < size(); ++gate)
      if (const Node& node = nodes_[gate]; !node.is_choice())
        slot_of(node.kind, node.left, node.right) = gate;
  }
  NodeId& slot = slot_of(kind, left, right);
  if (slot == 0) {
    const Depth own = kind == Node::Kind::product ? 1 : 0;
    slot = size();
    nodes_.push_back({kind, std::max(depth(left), depth(right)) + own, left, right});
    products_ += own;
  }
  return Literal(slot);
}

NodeId& Graph::slot_of(Node::Kind kind, Literal left, Literal right) {
  constexpr Word kGoldenRatio = 0x9e3779b97f4a7c15;
  for (Word at = (left.node() * kGoldenRatio + right.node()) * kGoldenRatio >> 32;; ++at) {
    NodeId& slot = slots_[at & (slots_.size() - 1)];
    const Node& node = nodes_[slot];
    if (slot == 0 || (node.kind == kind && node.left == left && node.right == right)) return slot;
  }
}

Translation::Translation(const Graph& source)
    : source_(source), target_(source.inputs()), images_(source.size()) {
  for (NodeId node = 0; node < source.first_gate(); ++node) images_[node] = Literal(node);
}

Literal Translation::copy_gate(NodeId gate) {
  const Literal left = (*this)(source_[gate].left);
  const Literal right = (*this)(source_[gate].right);
  return source_[gate].is_sum() ? target_.add_sum(left, right) : target_.add_product(left, right);
}

Graph Translation::finish() && {
  for (const Literal output : source_.outputs()) target_.add_output((*this)(output));
  return std::move(target_);
}

Graph without_dead_gates(const Graph& graph) {
  const std::vector<std::uint32_t> readers = graph.count_readers();
  Translation translation(graph);
  for (NodeId gate = graph.first_gate(); gate < graph.size(); ++gate)
    if (readers[gate] > 0) translation.define(gate, translation.copy_gate(gate));
  return std::move(translation).finish();
}

}  // namespace hetool::rewrite
