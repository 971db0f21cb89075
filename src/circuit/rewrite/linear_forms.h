#pragma once

#include <optional>
#include <unordered_map>

#include "base/word.h"
#include "circuit/rewrite/cuts.h"

namespace hetool::rewrite {

/// An XOR of nodes, in rising order.
using Form = std::vector<NodeId>;

/// Each node of a graph without choices as an XOR of inputs and ANDs, with all that cancels taken out. A sum
/// of too many terms counts as a term itself.
class LinearForms {
 public:
  explicit LinearForms(const Graph& graph);

  [[nodiscard]] const Form& operator[](NodeId node) const { return forms_[node]; }
  /// The first node that equals it.
  [[nodiscard]] std::optional<NodeId> find(const Form& form) const;

  /// An AND as a function of few nodes that lie at least `levels` ANDs back, however the XORs between them
  /// are written. Ciphers hide such cuts in their linear layers: the inversion in GF(16) within AES is one.
  [[nodiscard]] std::optional<Cut> cut_behind(NodeId product, Depth levels) const;

 private:
  const Graph& graph_;
  std::vector<Form> forms_;
  std::unordered_map<Word, NodeId> first_by_hash_;
};

/// Merges equal XORs, and writes out those in which so much cancels that they get shallower or trivial.
[[nodiscard]] Graph with_sums_cancelled(const Graph& graph);

}  // namespace hetool::rewrite
