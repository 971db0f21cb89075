#include "drivers/exact/schedule/product_sums.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace hetool::exact {
namespace {

/// More would save little, and all their lifted operands are in memory at once.
constexpr std::size_t kMostTerms = 8;
/// A relinearisation takes about as long as so many terms.
constexpr std::size_t kTermsWorthAGate = 16;

/// Products that one sum adds with one weight, in their order.
struct Group {
  std::size_t sum;
  mpz_class weight;
  std::vector<std::size_t> products;
};

/// For each node, whether it is a product that only sums of its own phase take.
std::vector<bool> find_summed(const std::vector<Node>& nodes) {
  std::vector<bool> summed;
  summed.reserve(nodes.size());
  for (const Node& node : nodes) {
    summed.push_back(node.kind == Node::Kind::product && node.outputs.empty());
    for (const std::size_t operand : node.operands)
      if (node.kind != Node::Kind::sum || node.phase != nodes[operand].phase) summed[operand] = false;
  }
  return summed;
}

std::vector<Group> find_groups(const std::vector<Node>& nodes) {
  const std::vector<bool> summed = find_summed(nodes);
  std::vector<Group> groups;
  for (std::size_t sum = 0; sum < nodes.size(); ++sum) {
    const Node& node = nodes[sum];
    std::map<mpz_class, std::vector<std::size_t>> by_weight;
    for (std::size_t term = 0; term < node.operands.size(); ++term)
      if (summed[node.operands[term]])
        by_weight[node.weights.empty() ? Gate::one() : node.weights[term]].push_back(node.operands[term]);
    for (auto& [weight, products] : by_weight) {
      std::ranges::sort(products);
      for (std::size_t term = 0; term < products.size(); ++term) {
        if (term % kMostTerms == 0) groups.push_back({sum, weight});
        groups.back().products.push_back(products[term]);
      }
    }
  }
  return groups;
}

/// Groups that share products stand or fall together.
void keep_worthwhile(std::vector<Group>& groups, std::size_t nodes) {
  std::vector<std::size_t> parents(nodes);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&parents](std::size_t node) {
    while (parents[node] != node) node = parents[node] = parents[parents[node]];
    return node;
  };
  for (const Group& group : groups)
    for (const std::size_t product : group.products) parents[root(product)] = root(group.products[0]);
  std::vector<std::size_t> before(nodes);
  std::vector<std::size_t> after(nodes);
  std::vector<bool> is_counted(nodes);
  for (const Group& group : groups) {
    const std::size_t family = root(group.products[0]);
    after[family] += kTermsWorthAGate + group.products.size();
    for (const std::size_t product : group.products) {
      if (!is_counted[product]) before[family] += kTermsWorthAGate + 1;
      is_counted[product] = true;
    }
  }
  std::erase_if(groups, [&](const Group& group) {
    return after[root(group.products[0])] >= before[root(group.products[0])];
  });
}

}  // namespace

std::optional<std::vector<Node>> sum_products(const std::vector<Node>& nodes) {
  std::vector<Group> groups = find_groups(nodes);
  keep_worthwhile(groups, nodes.size());
  if (groups.empty()) return std::nullopt;
  // A gate takes the place of its last product.
  std::ranges::stable_sort(groups, {}, [](const Group& group) { return group.products.back(); });
  std::vector<bool> is_joined(nodes.size());
  for (const Group& group : groups)
    for (const std::size_t product : group.products) is_joined[product] = true;

  std::vector<Node> result;
  std::vector<std::size_t> moved(nodes.size());
  // By sum, its gates and their weights.
  std::map<std::size_t, std::vector<std::pair<std::size_t, mpz_class>>> gates;
  auto next = groups.begin();
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const Node& old = nodes[index];
    for (; next != groups.end() && next->products.back() == index; ++next) {
      Node gate{.kind = Node::Kind::product, .phase = old.phase};
      for (const std::size_t product : next->products)
        for (const std::size_t operand : nodes[product].operands) gate.operands.push_back(moved[operand]);
      gates[next->sum].emplace_back(append_node(result, std::move(gate)), next->weight);
    }
    if (is_joined[index]) continue;
    Node node{old.kind, {}, old.input, old.amounts, {}, old.plain, 0, old.phase, old.outputs};
    const auto add_term = [&](std::size_t operand, const mpz_class& weight) {
      node.operands.push_back(operand);
      if (!old.weights.empty()) node.weights.push_back(weight);
    };
    for (std::size_t term = 0; term < old.operands.size(); ++term)
      if (!is_joined[old.operands[term]])
        add_term(moved[old.operands[term]], old.weights.empty() ? Gate::one() : old.weights[term]);
    const auto own = gates.extract(index);
    for (std::size_t gate = 0; own && gate < own.mapped().size(); ++gate)
      add_term(own.mapped()[gate].first, own.mapped()[gate].second);
    const bool is_copy = own && node.operands.size() == 1 && node.weights.empty() && node.plain.empty();
    moved[index] = is_copy ? node.operands[0] : append_node(result, std::move(node));
    result[moved[index]].outputs = old.outputs;
  }
  assign_sides(result);
  return result;
}

}  // namespace hetool::exact
