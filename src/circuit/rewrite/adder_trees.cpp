#include "circuit/rewrite/adder_trees.h"

#include <algorithm>
#include <map>
#include <set>

#include "circuit/rewrite/cuts.h"

namespace hetool::rewrite {
namespace {

constexpr std::size_t kMaxGatesInAdder = 16;

/// As integers, the inputs add up to sum + 2 carry. That stays true if all five are negated.
struct Adder {
  /// The last of a half adder is 0.
  std::array<Literal, 3> inputs;
  Literal sum;
  Literal carry;
};

/// If the gate is the majority of the leaves, with some of them negated.
std::optional<Adder> as_adder(NodeId gate, const Cut& cut, Literal parity) {
  for (std::size_t negated = 0; negated < std::size_t{1} << cut.size; ++negated) {
    Adder adder{.sum = parity};
    std::array<TruthTable, 3> values{};
    for (std::size_t leaf = 0; leaf < cut.size; ++leaf) {
      adder.inputs[leaf] = Literal(cut.leaves[leaf]).negated_if(has_bit(negated, leaf));
      adder.sum = adder.sum.negated_if(has_bit(negated, leaf));
      values[leaf] = negated_if(kVariables[leaf], has_bit(negated, leaf));
    }
    const TruthTable majority = (values[0] & values[1]) | (values[2] & (values[0] | values[1]));
    adder.carry = Literal(gate).negated_if(cut.function != majority);
    if (negated_if(cut.function, adder.carry.is_negated()) == majority) return adder;
  }
  return std::nullopt;
}

/// Marks the gates between an adder's results and its inputs.
void mark_taken(const Graph& graph, const Adder& adder, const Cut& cut, std::vector<bool>& is_taken) {
  std::vector<NodeId> inside{adder.sum.node(), adder.carry.node()};
  for (std::size_t at = 0; at < std::min(inside.size(), kMaxGatesInAdder); ++at) {
    const NodeId node = inside[at];
    if (node < graph.first_gate() || std::ranges::count(cut.leaves, node) > 0) continue;
    is_taken[node] = true;
    inside.insert(inside.end(), {graph[node].left.node(), graph[node].right.node()});
  }
}

/// The full and half adders. No node is a result of two.
std::vector<Adder> find_adders(const Graph& graph) {
  const Cuts cuts = find_cuts(graph, 3);
  std::vector<bool> is_taken(graph.size());
  std::vector<Adder> adders;
  // Full adders go first, since one is often made of two half adders.
  for (const std::size_t inputs : {3, 2}) {
    const TruthTable parity = kVariables[0] ^ kVariables[1] ^ (inputs == 3 ? kVariables[2] : 0);
    std::map<std::array<NodeId, kMaxLeaves>, Literal> parities;
    for (NodeId gate = graph.first_gate(); gate < graph.size(); ++gate)
      for (const Cut& cut : cuts[gate])
        if (cut.size == inputs && negated_if(cut.function, has_bit(cut.function, 0)) == parity)
          parities.emplace(cut.leaves, Literal(gate).negated_if(has_bit(cut.function, 0)));

    for (NodeId gate = graph.first_gate(); gate < graph.size(); ++gate)
      for (const Cut& cut : cuts[gate]) {
        if (cut.size != inputs || is_taken[gate]) continue;
        const auto sum = parities.find(cut.leaves);
        if (sum == parities.end() || is_taken[sum->second.node()]) continue;
        if (const std::optional<Adder> adder = as_adder(gate, cut, sum->second))
          mark_taken(graph, adders.emplace_back(*adder), cut, is_taken);
      }
  }
  return adders;
}

/// Adders joined through their sums. As integers, the addends add up to the digit plus twice the carries, so
/// whatever only counts the carries may have any others with the same count.
struct AdderColumn {
  Literal digit;
  std::vector<Literal> addends;
  /// In rising order.
  std::vector<Literal> carries;
  /// The columns whose carries are all addends here, and are left out of that list.
  std::vector<NodeId> feeders;
  bool feeds_another = false;

  void negate() {
    digit = !digit;
    for (std::vector<Literal>* literals : {&addends, &carries})
      for (Literal& literal : *literals) literal = !literal;
  }
};

/// The columns of a graph, each under its digit or its last carry, whichever comes first. All addends
/// precede that node, and so do the nodes of its feeders.
class Columns {
 public:
  explicit Columns(const Graph& graph) : carry_owners_(graph.size()) {
    const std::vector<Adder> adders = find_adders(graph);
    std::map<NodeId, const Adder*> unclaimed;
    for (const Adder& adder : adders) unclaimed[adder.sum.node()] = &adder;
    while (!unclaimed.empty()) add_column(unclaimed);
    // From the top down, since a column settles the sign of those that feed it.
    std::for_each(columns_.rbegin(), columns_.rend(), [this](auto& entry) { link_feeders(entry.second); });
  }

  [[nodiscard]] const std::map<NodeId, AdderColumn>& all() const { return columns_; }
  [[nodiscard]] bool is_carry(NodeId node) const { return carry_owners_[node] != 0; }

  /// The columns that have each of their carries just once among some bits, and those bits in rising order.
  [[nodiscard]] std::map<NodeId, std::vector<Literal>> whole_within(std::vector<Literal> bits) const {
    std::ranges::sort(bits);
    std::map<NodeId, std::vector<Literal>> groups;
    for (const Literal bit : bits)
      if (is_carry(bit.node())) groups[carry_owners_[bit.node()]].push_back(bit);
    std::erase_if(groups, [this](const auto& group) {
      return !std::ranges::equal(group.second, columns_.at(group.first).carries, {}, &Literal::node,
                                 &Literal::node);
    });
    return groups;
  }

  [[nodiscard]] NodeId owner(Literal carry) const { return carry_owners_[carry.node()]; }

 private:
  void add_column(std::map<NodeId, const Adder*>& unclaimed) {
    AdderColumn column{.digit = unclaimed.rbegin()->second->sum};
    for (std::vector<Literal> pending{column.digit}; !pending.empty();) {
      const Literal bit = pending.back();
      pending.pop_back();
      const auto entry = unclaimed.find(bit.node());
      if (entry == unclaimed.end()) {
        column.addends.push_back(bit);
        continue;
      }
      const Adder& adder = *entry->second;
      unclaimed.erase(entry);
      for (const Literal input : adder.inputs) pending.push_back(input.negated_if(bit != adder.sum));
      column.carries.push_back(adder.carry.negated_if(bit != adder.sum));
    }
    std::ranges::sort(column.carries);
    const NodeId place = std::min(column.digit.node(), column.carries.back().node());
    for (const Literal carry : column.carries) carry_owners_[carry.node()] = place;
    columns_[place] = std::move(column);
  }

  void link_feeders(AdderColumn& column) {
    for (const auto& [place, carries] : whole_within(column.addends)) {
      AdderColumn& lower = columns_.at(place);
      if (lower.feeds_another) continue;
      if (carries[0] != lower.carries[0]) lower.negate();
      if (carries != lower.carries) continue;
      lower.feeds_another = true;
      column.feeders.push_back(place);
    }
    std::erase_if(column.addends,
                  [&](Literal addend) { return std::ranges::binary_search(column.feeders, owner(addend)); });
  }

  std::map<NodeId, AdderColumn> columns_;
  /// For each node, the column of which it is a carry, or 0.
  std::vector<NodeId> carry_owners_;
};

/// Gives new digits to the columns. Whatever else reads an old adder keeps it alive.
class TreeBuilder {
 public:
  TreeBuilder(const Graph& graph, const Columns& columns)
      : graph_(graph), columns_(columns), translation_(graph), target_(translation_.target()) {}

  Graph build() && {
    find_inner_sums();
    for (NodeId gate = graph_.first_gate(); gate < graph_.size(); ++gate) {
      if (const auto column = columns_.all().find(gate); column != columns_.all().end())
        compress(gate, column->second);
      const auto digit = digits_.find(gate);
      translation_.define(gate, digit != digits_.end() ? digit->second : translation_.copy_gate(gate));
      if (digit == digits_.end() && !is_inner_sum_[gate]) redefine_top_digit(gate);
    }
    return without_dead_gates(std::move(translation_).finish());
  }

 private:
  void find_inner_sums() {
    const std::vector<std::uint32_t> readers = graph_.count_readers();
    is_inner_sum_.resize(graph_.size());
    for (NodeId gate = graph_.first_gate(); gate < graph_.size(); ++gate)
      if (graph_[gate].is_sum())
        for (const NodeId term : {graph_[gate].left.node(), graph_[gate].right.node()})
          is_inner_sum_[term] = graph_[term].is_sum() && readers[term] == 1 && !columns_.is_carry(term);
    for (const auto& [place, column] : columns_.all()) is_inner_sum_[column.digit.node()] = false;
  }

  /// Each adder takes the three earliest bits.
  void compress(NodeId place, const AdderColumn& column) {
    std::multiset<std::pair<Depth, Literal>> bits;
    const auto put = [&](Literal bit) { bits.emplace(target_.depth(bit), bit); };
    const auto take = [&bits] { return bits.extract(bits.begin()).value().second; };
    for (const Literal addend : column.addends) put(translation_(addend));
    for (const NodeId feeder : column.feeders) std::ranges::for_each(carries_[feeder], put);
    bits.erase({0, kZero});
    if (bits.size() % 2 == 0) put(kZero);
    while (bits.size() > 1) {
      const auto [first, second, third] = std::array{take(), take(), take()};
      // Here and elsewhere, one new gate to a statement: the order of arguments is the compiler's to choose.
      const Literal second_differs = target_.add_sum(first, second);
      const Literal third_differs = target_.add_sum(first, third);
      carries_[place].push_back(target_.add_sum(first, target_.add_product(second_differs, third_differs)));
      put(target_.add_sum(second_differs, third));
    }
    digits_[column.digit.node()] = take().negated_if(column.digit.is_negated());
  }

  /// The highest digit of a sum has no adders: it is a last carry, or an XOR with all those of a column.
  void redefine_top_digit(NodeId gate) {
    std::vector<Literal> terms;
    for (std::vector<NodeId> pending{gate}; !pending.empty();) {
      const NodeId node = pending.back();
      pending.pop_back();
      if (node == gate ? graph_[gate].is_sum() && !columns_.is_carry(gate) : is_inner_sum_[node])
        pending.insert(pending.end(), {graph_[node].left.node(), graph_[node].right.node()});
      else
        terms.emplace_back(node);
    }
    const std::map<NodeId, std::vector<Literal>> counted = columns_.whole_within(terms);
    if (counted.empty()) return;
    Literal digit = kZero;
    for (const Literal term : terms)
      if (!counted.contains(columns_.owner(term))) digit = target_.add_sum(digit, translation_(term));
    for (const auto& entry : counted) {
      for (const Literal old : columns_.all().at(entry.first).carries)
        digit = digit.negated_if(old.is_negated());
      for (const Literal carry : carries_[entry.first]) digit = target_.add_sum(digit, carry);
    }
    translation_.define(gate, digit);
  }

  const Graph& graph_;
  const Columns& columns_;
  Translation translation_;
  Graph& target_;
  /// An XOR that is only a part of another.
  std::vector<bool> is_inner_sum_;
  /// In the new graph: by the old digit's node, and by the column's place.
  std::map<NodeId, Literal> digits_;
  std::map<NodeId, std::vector<Literal>> carries_;
};

}  // namespace

std::optional<Graph> with_adder_trees(const Graph& graph) {
  const Columns columns(graph);
  if (std::ranges::none_of(columns.all(), [](const auto& entry) { return entry.second.carries.size() > 1; }))
    return std::nullopt;
  return TreeBuilder(graph, columns).build();
}

}  // namespace hetool::rewrite
