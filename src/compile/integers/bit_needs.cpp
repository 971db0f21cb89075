#include "compile/integers/bit_needs.h"

#include <fmt/format.h>

namespace hetool::integers {
namespace {

using language::NodeId;
using NodeKind = language::Node::Kind;

/// Follows the requests that NodeLowering will make.
class NeedFinder {
 public:
  explicit NeedFinder(const language::Analysis& analysis) : analysis_(analysis), graph_(analysis.graph) {}

  void want(const language::OutputColumn& output, Form form) {
    for (const NodeId id : output.values) want(id, form == Form::bits);
    for (const NodeId id : output.denominators) want(id, false);
  }

  /// Operands come before their users, so each request is met once, and the set is never passed over.
  [[nodiscard]] BitNeeds finish() && {
    while (!wanted_.empty()) {
      const auto [id, is_whole] = wanted_.extract(std::prev(wanted_.end())).value();
      is_whole ? follow_whole(id) : follow_bits(id);
    }
    return std::move(needs_);
  }

 private:
  void want(NodeId id, bool in_bits) {
    if (graph_[id].encrypted) wanted_.emplace(id, !in_bits);
  }

  [[nodiscard]] Form form_of(const language::Node& input) const {
    return analysis_.inputs[input.column].encoding.form;
  }
  [[nodiscard]] static bool is_made_of_bits(const language::Node& node) {
    return node.kind >= NodeKind::slice && node.kind <= NodeKind::bit_xor;
  }

  void follow_whole(NodeId id) {
    const language::Node& node = graph_[id];
    bool in_bits = is_made_of_bits(node);
    if (node.kind == NodeKind::equal) {
      const language::Node& left = graph_[node.terms[0].node];
      if (left.kind == NodeKind::input && form_of(left) == Form::indicators &&
          graph_[node.terms[1].node].is_constant())
        return;
      in_bits = left.modulus == 0;
    }
    for (const language::Term& term : node.terms) want(term.node, in_bits);
  }

  void follow_bits(NodeId id) {
    const language::Node& node = graph_[id];
    if (node.range.is_boolean() && !is_made_of_bits(node)) return follow_whole(id);
    if (node.kind == NodeKind::input && form_of(node) == Form::whole) needs_.inputs.insert(node.column);
    if (node.kind == NodeKind::total) {
      needs_.total = id;
      return;
    }
    for (std::size_t index = 0; index < node.terms.size(); ++index) {
      const bool is_condition =
          node.kind == NodeKind::select && index % 2 == 0 && index + 1 < node.terms.size();
      want(node.terms[index].node, !is_condition);
    }
  }

  const language::Analysis& analysis_;
  const language::Graph& graph_;
  /// Each node, and whether it is wanted whole.
  std::set<std::pair<NodeId, bool>> wanted_;
  BitNeeds needs_;
};

}  // namespace

BitNeeds find_bit_needs(const language::Analysis& analysis, const std::vector<Form>& forms) {
  NeedFinder finder(analysis);
  for (std::size_t index = 0; index < forms.size(); ++index)
    finder.want(analysis.outputs[index], forms[index]);
  return std::move(finder).finish();
}

std::vector<Form> result_forms(const language::Analysis& analysis, const Schema& schema,
                               const Plaintexts& plaintexts) {
  if (analysis.finish && analysis.summary_rows > 0) return {Form::cells};
  std::vector<Form> forms;
  for (const language::OutputColumn& output : analysis.outputs) {
    const auto can_have_bits = [&] {
      NeedFinder finder(analysis);
      finder.want(output, Form::bits);
      const BitNeeds needs = std::move(finder).finish();
      return needs.inputs.empty() && !needs.total;
    };
    const language::InputColumn* passed = analysis.passed_input(output);
    forms.push_back(result_form(output.spec.type, schema.wants_bits(output.spec.name) && can_have_bits(),
                                passed != nullptr ? std::optional(passed->encoding.form) : std::nullopt,
                                plaintexts));
  }
  return forms;
}

Error lacks_bits(const ColumnSpec& column, const language::Query& query) {
  return {query.finish ? ExitCode::wrong_result : ExitCode::bad_input,
          fmt::format("{} compares \"{}\" or uses its bits, but that column is encrypted whole", query.origin,
                      column.name),
          column.type.is_fraction()
              ? "under encryption a fraction can be added and multiplied; compare it once it is decrypted"
              : fmt::format("make parameters with hetool paramgen --circuit or -e, or encrypt with --bits {}",
                            column.name)};
}

Error total_has_no_bits(const language::Graph& graph, NodeId total, bool is_on_bits) {
  return graph.query().error_at(
      graph[total].place,
      is_on_bits ? "integers cannot be added over rows modulo 2, the plaintext modulus here"
                 : "under encryption an aggregate can be added and multiplied, but not compared, cast or "
                   "taken apart into bits",
      is_on_bits ? "let paramgen --circuit choose the modulus"
                 : "make it an output, decrypt it, and give it to a second program as a table of one row");
}

}  // namespace hetool::integers
