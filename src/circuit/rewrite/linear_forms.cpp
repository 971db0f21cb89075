#include "circuit/rewrite/linear_forms.h"

#include <algorithm>
#include <iterator>
#include <map>

namespace hetool::rewrite {
namespace {

constexpr std::size_t kMaxTerms = 512;
constexpr std::size_t kMaxTermsInAll = std::size_t{1} << 25;
constexpr std::size_t kMaxGenerators = 4;
constexpr std::size_t kMaxProductsInCut = 8;

Form add(const Form& left, const Form& right) {
  Form sum(left.size() + right.size());
  sum.erase(std::ranges::set_symmetric_difference(left, right, sum.begin()).out, sum.end());
  return sum;
}

Word hash(const Form& form) {
  Word state = form.size();
  for (const NodeId term : form) state = (state + term) * 0x9e3779b97f4a7c15;
  return state;
}

/// The sums of a few forms. Element m is the sum of the generators in the mask m.
struct Span {
  std::vector<Form> elements{Form()};

  /// False if that would take too many generators.
  bool include(const Form& form) {
    if (position(form) < elements.size()) return true;
    if (elements.size() == std::size_t{1} << kMaxGenerators) return false;
    for (std::size_t at = 0, count = elements.size(); at < count; ++at)
      elements.push_back(add(elements[at], form));
    return true;
  }

  [[nodiscard]] std::size_t position(const Form& form) const {
    return std::ranges::find(elements, form) - elements.begin();
  }
};

/// An operand of an AND, split at a depth.
struct SplitOperand {
  Form early;
  Form late;
  bool negated = false;
};

}  // namespace

LinearForms::LinearForms(const Graph& graph) : graph_(graph), forms_(graph.size()) {
  const std::size_t max_terms = std::min(kMaxTerms, kMaxTermsInAll / graph.size());
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (node.is_sum()) forms_[id] = add(forms_[node.left.node()], forms_[node.right.node()]);
    if (id > 0 && (!node.is_sum() || forms_[id].size() > max_terms)) forms_[id] = Form{id};
    first_by_hash_.emplace(hash(forms_[id]), id);
  }
}

std::optional<NodeId> LinearForms::find(const Form& form) const {
  const auto entry = first_by_hash_.find(hash(form));
  if (entry == first_by_hash_.end() || forms_[entry->second] != form) return std::nullopt;
  return entry->second;
}

std::optional<Cut> LinearForms::cut_behind(NodeId product, Depth levels) const {
  if (graph_[product].depth < levels) return std::nullopt;
  const Depth border = graph_[product].depth - levels;
  std::map<NodeId, std::array<SplitOperand, 2>> inside;
  Span span;
  for (std::vector<NodeId> pending{product}; !pending.empty();) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (inside.contains(id)) continue;
    if (!graph_[id].is_product() || inside.size() == kMaxProductsInCut) return std::nullopt;
    for (std::size_t side = 0; side < 2; ++side) {
      const Literal operand = side == 0 ? graph_[id].left : graph_[id].right;
      SplitOperand& split = inside[id][side];
      split.negated = operand.is_negated();
      for (const NodeId term : forms_[operand.node()])
        (graph_[term].depth > border ? split.late : split.early).push_back(term);
      if (split.late.size() > kMaxProductsInCut || !span.include(split.early)) return std::nullopt;
      pending.insert(pending.end(), split.late.begin(), split.late.end());
    }
  }

  // The first nodes that span the early parts, so that all ANDs behind the same ones get the same leaves.
  std::vector<NodeId> members;
  for (const Form& element : span.elements)
    if (const std::optional<NodeId> node = find(element); node && *node < product) members.push_back(*node);
  std::ranges::sort(members);
  Cut cut{.products = static_cast<std::uint16_t>(inside.size())};
  Span of_leaves;
  for (const NodeId member : members)
    if (of_leaves.position(forms_[member]) == of_leaves.elements.size() && of_leaves.include(forms_[member]))
      cut.leaves[cut.size++] = member;
  if (of_leaves.elements.size() != span.elements.size()) return std::nullopt;

  std::map<NodeId, TruthTable> functions;
  for (const auto& [id, operands] : inside) {
    TruthTable function = kAlways;
    for (const SplitOperand& operand : operands) {
      TruthTable value = negated_if(0, operand.negated);
      const std::size_t leaves = of_leaves.position(operand.early);
      for (std::size_t leaf = 0; leaf < cut.size; ++leaf)
        if (has_bit(leaves, leaf)) value ^= kVariables[leaf];
      for (const NodeId term : operand.late) value ^= functions.at(term);
      function &= value;
    }
    functions[id] = function;
  }
  cut.function = functions.at(product);
  return cut;
}

Graph with_sums_cancelled(const Graph& graph) {
  const LinearForms forms(graph);
  Translation translation(graph);
  Graph& target = translation.target();
  for (NodeId gate = graph.first_gate(); gate < graph.size(); ++gate) {
    const Form& form = forms[gate];
    if (const NodeId first = forms.find(form).value_or(gate); first < gate) {
      translation.define(gate, translation(first));
      continue;
    }
    Literal image = translation.copy_gate(gate);
    translation.define(gate, image);
    const auto is_shallower = [&](NodeId term) {
      return target.depth(translation(term)) < target.depth(image);
    };
    if (form.size() > 2 && !std::ranges::all_of(form, is_shallower)) continue;
    image = kZero;
    for (const NodeId term : form) image = target.add_sum(image, translation(term));
    translation.define(gate, image);
  }
  return without_dead_gates(std::move(translation).finish());
}

}  // namespace hetool::rewrite
