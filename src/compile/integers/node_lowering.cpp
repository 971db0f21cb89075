#include "compile/integers/node_lowering.h"

#include <fmt/format.h>

#include <queue>
#include <utility>

#include "base/constant_time.h"

namespace hetool::integers {
namespace {

using NodeKind = language::Node::Kind;

/// How many factors of nested products are rebalanced together.
constexpr std::size_t kMostRebalancedFactors = 64;

std::size_t depth_of_product(const std::vector<Affine>& factors, const GateBuilder& builder) {
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> depths;
  for (const Affine& factor : factors)
    if (!factor.is_constant()) depths.push(builder.depth(factor));
  while (depths.size() > 1) {
    depths.pop();
    const std::size_t joined = depths.top() + 1;
    depths.pop();
    depths.push(joined);
  }
  return depths.empty() ? 0 : depths.top();
}

}  // namespace

NodeLowering::NodeLowering(const language::Analysis& analysis, const Target& target, GateBuilder& builder,
                           Lowered& result)
    : analysis_(&analysis),
      graph_(&analysis.graph),
      target_(&target),
      builder_(&builder),
      logic_(builder),
      result_(&result),
      inputs_(analysis.inputs.size()) {
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    const language::InputColumn& input = analysis.inputs[index];
    if (!input.encrypted) continue;
    inputs_[index] = builder.add_input(input.spec, input.encoding);
    result.sources.push_back({index});
  }
}

std::vector<Affine> NodeLowering::add_public_port(language::NodeId id, Form form) {
  result_->sources.push_back({.node = id});
  // The port of the constant 1 is the mask of the rows.
  const Padding padding = id == graph_->one() ? Padding::zero : target_->public_padding;
  return builder_->add_input({fmt::format("public {}", id), (*graph_)[id].range.type()},
                             {.form = form, .padding = target_->unused_slots ? padding : Padding::unknown});
}

Affine NodeLowering::whole(language::NodeId id) {
  if (const auto known = wholes_.find(id); known != wholes_.end()) return known->second;
  const Affine& made = wholes_.emplace(id, make_whole(id)).first->second;
  if ((*graph_)[id].range.is_boolean()) builder_->note_bit(made);
  return made;
}

Affine NodeLowering::make_whole(language::NodeId id) {
  const language::Node& node = (*graph_)[id];
  if (!node.encrypted) return public_whole(id);
  switch (node.kind) {
    case NodeKind::input:
      return whole_input(node);
    case NodeKind::linear: {
      std::vector<Affine> values;
      std::vector<GateBuilder::Term> terms;
      values.reserve(node.terms.size());
      terms.reserve(node.terms.size());
      for (const language::Term& term : node.terms)
        terms.push_back({&values.emplace_back(whole(term.node)), term.whole_factor()});
      return builder_->sum(terms, node.whole_constant());
    }
    case NodeKind::product:
      return whole_product(node);
    case NodeKind::total:
      return whole_total(node);
    case NodeKind::equal:
      return whole_equal(node);
    case NodeKind::select:
      return select(node, [this](language::NodeId value) { return whole(value); });
    default:
      return logic_.whole(bits(id));
  }
}

/// At most one condition holds, so each adds what its value has beyond the last.
Affine NodeLowering::select(const language::Node& node,
                            const std::function<Affine(language::NodeId)>& value_of) {
  std::vector<Affine> parts;
  parts.reserve(node.terms.size() + node.terms.size() / 2);
  for (std::size_t index = 0; index < node.terms.size(); ++index) {
    const bool is_condition = index % 2 == 0 && index + 1 < node.terms.size();
    parts.push_back(is_condition ? whole(node.terms[index].node) : value_of(node.terms[index].node));
  }
  const Affine& otherwise = parts.back();
  std::vector<GateBuilder::Term> terms{{&otherwise}};
  for (std::size_t arm = 0; arm + 1 < node.terms.size(); arm += 2)
    terms.push_back({&parts.emplace_back(
        builder_->multiply(parts[arm], builder_->sum({{&parts[arm + 1]}, {&otherwise, -1}})))});
  return builder_->sum(terms);
}

Affine NodeLowering::public_whole(language::NodeId id) {
  const language::Node& node = (*graph_)[id];
  if (node.is_constant()) return builder_->constant(node.whole_constant());
  if (!node.per_row && target_->scalar) return builder_->constant(target_->scalar(id));
  if (builder_->is_on_bits() || node.range.type().bits > kMaxIntegerBits) return logic_.whole(bits(id));
  // While it is unknown, its largest size adds the most noise. A 1 would fold away, where a 0 and 1 might
  // not.
  if (!node.per_row && !node.range.is_boolean())
    return builder_->constant(node.modulus != 0 ? node.modulus / 2 : node.range.magnitude());
  return add_public_port(id, Form::whole)[0];
}

Affine NodeLowering::whole_input(const language::Node& node) {
  const std::vector<Affine>& stored = inputs_[node.column];
  if (form_of(node) == Form::whole) return stored[node.position];
  if (form_of(node) == Form::bits) return logic_.whole(input_bits(node));
  std::vector<GateBuilder::Term> terms;
  terms.reserve(stored.size());
  for (const Affine& indicator : stored) terms.push_back({&indicator, static_cast<int>(terms.size() + 1)});
  return builder_->sum(terms);
}

void NodeLowering::add_squares(Affine base, mpz_class exponent, std::vector<Affine>& factors) {
  while (exponent != 0) {
    if (mpz_odd_p(exponent.get_mpz_t()) != 0) factors.push_back(base);
    exponent >>= 1;
    if (exponent != 0) base = builder_->multiply(base, base);
  }
}

Affine NodeLowering::multiply_all(const std::vector<Affine>& factors) {
  return builder_->join_all(factors,
                            [this](const Affine& a, const Affine& b) { return builder_->multiply(a, b); });
}

/// A factor that is itself a product may have other users, so it is taken apart only if that saves depth.
Affine NodeLowering::whole_product(const language::Node& node) {
  std::vector<Affine> direct;
  for (const language::Term& term : node.terms) add_squares(whole(term.node), term.whole_factor(), direct);

  std::vector<Affine> flat;
  std::vector<language::Term> pending = node.terms;
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const language::Term term = pending[next];
    const language::Node& factor = (*graph_)[term.node];
    if (factor.kind == NodeKind::product && factor.encrypted && term.whole_factor() == 1 &&
        flat.size() + pending.size() - next + factor.terms.size() <= kMostRebalancedFactors)
      pending.insert(pending.end(), factor.terms.begin(), factor.terms.end());
    else
      add_squares(whole(term.node), term.whole_factor(), flat);
  }
  return multiply_all(depth_of_product(flat, *builder_) < depth_of_product(direct, *builder_) ? flat
                                                                                              : direct);
}

/// Where the value of the unused slots is public, they are taken off afterwards, which costs no noise.
Affine NodeLowering::whole_total(const language::Node& node) {
  Affine value = whole(node.terms[0].node);
  if (node.position != 0) {
    // Every slot has the value, even one that holds no row. While their count is unknown, any large factor is
    // as noisy.
    mpz_class share = mpz_class(1) << kMaxIntegerBits;
    if (target_->unused_slots) {
      const mpz_class slots = (*graph_)[graph_->count()].range.highest + *target_->unused_slots;
      if (mpz_invert(share.get_mpz_t(), slots.get_mpz_t(), target_->modulus.get_mpz_t()) == 0)
        throw Error(ExitCode::wrong_result,
                    "the count of this table's slots is a multiple of a plaintext prime");
    }
    return builder_->total(builder_->sum({{&value, share}}));
  }
  const mpz_class constant =
      std::exchange(value.constant, 0).value() * (*graph_)[graph_->count()].range.highest;
  if (value.is_constant()) return builder_->constant(constant);
  const std::size_t unused = target_->unused_slots.value_or(1);
  const std::optional<Weight> padding = unused == 0 ? Weight() : builder_->padding(value);
  if (!padding) {
    if (!row_mask_)
      row_mask_ = add_public_port(graph_->one(), builder_->is_on_bits() ? Form::bits : Form::whole)[0];
    value = builder_->masked(value, *row_mask_);
  }
  const Affine total = builder_->total(value);
  return builder_->sum({{&total}}, mpz_class(constant - unused * padding.value_or(0).value()));
}

Affine NodeLowering::whole_equal(const language::Node& node) {
  const language::Node& left = (*graph_)[node.terms[0].node];
  const language::Node& right = (*graph_)[node.terms[1].node];
  if (left.modulus != 0) {
    // The right side is 0, and by Fermat's little theorem all else has the power 1.
    std::vector<Affine> factors;
    add_squares(whole(node.terms[0].node), left.modulus - 1, factors);
    return logic_.opposite(multiply_all(factors));
  }
  if (left.kind == NodeKind::input && form_of(left) == Form::indicators && right.is_constant()) {
    const std::vector<Affine>& indicators = inputs_[left.column];
    if (right.constant != 0) return indicators.at(right.whole_constant().get_ui() - 1);
    std::vector<GateBuilder::Term> others;
    others.reserve(indicators.size());
    for (const Affine& indicator : indicators) others.push_back({&indicator, -1});
    return builder_->sum(others, 1);
  }
  const Bits& first = bits(node.terms[0].node);
  return logic_.equal(first, bits(node.terms[1].node));
}

}  // namespace hetool::integers
