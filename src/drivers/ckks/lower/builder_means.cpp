#include <algorithm>
#include <tuple>

#include "drivers/ckks/lower/builder.h"

namespace hetool::ckks {

Pending Builder::mean(const Pending& value) {
  std::size_t deepest = 0;
  for (const auto& term : value.terms) deepest = std::max(deepest, factor_depth(term.first));
  // A cell need be no shallower than the deepest, so its mask does not have to go into a series.
  if (masking_ == Sharing::allowed) deepest = deepest_mean_ = std::max(deepest, deepest_mean_);
  Pending result{.constant = value.constant, .slack = value.slack, .range = value.range};
  for (const auto& [term, weight] : value.terms) {
    Monomial counted = term;
    if (is_per_row(term)) {
      counted = masked(term, deepest);
      counted.averaged = true;
    }
    result.terms[counted] += weight;
  }
  return result;
}

Wire Builder::cell_of(const Pending& value) {
  return add_gate(
      {.terms = value.terms, .constant = value.constant, .slack = value.slack.to_double(), .is_cell = true},
      Sharing::none);
}

Wire Builder::mask() {
  if (!mask_) mask_ = add_gate({.kind = Gate::Kind::mask, .masked = true});
  return *mask_;
}

bool Builder::is_masked(const Monomial& term) const {
  return gate(term.left).masked || gate(term.right.value_or(term.left)).masked;
}

PaddingFacts Builder::padding_of(const Gate& sum) const {
  PaddingFacts facts = PaddingFacts::of_constant(sum.constant == 0);
  for (const auto& [term, weight] : sum.terms) {
    const PaddingFacts& left = gate(term.left).padding;
    facts = facts.shared_with(term.averaged ? PaddingFacts::of(Padding::first_row)
                              : term.right  ? left.times(gate(*term.right).padding)
                                            : left);
  }
  return facts;
}

bool Builder::can_mask(Wire wire, std::size_t depth) {
  const Gate& own = gate(wire);
  if (own.masked || own.is_public() || own.depth < depth) return true;
  if (own.kind != Gate::Kind::sum || !own.per_row || own.depth > depth || depth == 0) return false;
  if (const auto known = maskable_.find({wire, depth}); known != maskable_.end()) return known->second;
  const bool can = std::ranges::all_of(own.terms, [&](const auto& entry) {
    const Monomial& term = entry.first;
    return term.right ? can_mask(term.left, depth - 1) || can_mask(*term.right, depth - 1)
                      : gate(term.left).depth < depth;
  });
  return maskable_[{wire, depth}] = can;
}

Monomial Builder::masked(const Monomial& term, std::size_t depth) {
  if (is_masked(term)) return term;
  if (!term.right)
    return gate(term.left).is_public() ? Monomial{masked(term.left, depth)} : Monomial{mask(), term.left};
  const auto rank = [&](Wire wire) {
    return std::tuple(!can_mask(wire, depth), !gate(wire).is_public(), gate(wire).depth);
  };
  // Of two that are alike, the earlier is the likelier to have other users.
  const bool left_takes_it = rank(term.left) < rank(*term.right);
  return {masked(left_takes_it ? term.left : *term.right, depth), left_takes_it ? *term.right : term.left};
}

/// As a rule each user gets its own product with the mask, so that its scale can make up for the slots that
/// hold no row.
Wire Builder::masked(Wire wire, std::size_t depth) {
  // A public column is just encoded with zeros.
  if (gate(wire).is_public()) {
    const auto [entry, is_new] = masked_.try_emplace({wire, 0});
    Gate twin = gate(wire);
    twin.masked = true;
    if (is_new) entry->second = add_gate(std::move(twin));
    return entry->second;
  }
  if (gate(wire).depth < depth || !can_mask(wire, depth))
    return add_gate({.terms = {{{mask(), wire}, 1}}}, masking_);
  if (const auto known = masked_.find({wire, depth}); known != masked_.end()) return known->second;
  const Gate original = gate(wire);
  Gate copy{.slack = original.slack};
  if (original.constant != 0) copy.terms[{mask()}] = original.constant;
  for (const auto& [term, weight] : original.terms) copy.terms[masked(term, depth - 1)] += weight;
  return masked_[{wire, depth}] = add_gate(std::move(copy));
}

}  // namespace hetool::ckks
