#include "drivers/ckks/lower/builder.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "os/memory_limits.h"

namespace hetool::ckks {
namespace {

/// What roundings in binary leave of a difference that is exactly zero.
constexpr double kTrace = 0x1p-160;
/// What the roundings of a sum may lose of its largest constant, and the share of a value that no scale
/// shows.
constexpr double kConstantRounding = 0x1p-184;
constexpr double kUnnoticed = 0x1p-120;

Pending in_range(Wire wire, const Interval& range) {
  return {.terms = {{{wire}, range.radius()}}, .constant = range.centre(), .range = range};
}

bool is_linear(const std::map<Monomial, Real>& terms) {
  return std::ranges::none_of(terms,
                              [](const auto& term) { return term.first.right || term.first.averaged; });
}

/// The range that a factor is mapped from. It is centred, so that no precision goes to what is public about
/// it. But that makes the other factor a term as well, and one that needs a gate is worth a bit or two to
/// keep to one use.
Interval frame_of(const Pending& factor, const Pending& other) {
  const Real size = factor.range.magnitude();
  return !is_linear(other.terms) && size <= 3 * factor.range.radius() && !factor.range.is_single()
             ? Interval{-size, size}
             : factor.range;
}

}  // namespace

Wire Builder::add_gate(Gate gate, Sharing sharing) {
  os::watch_memory("making the gates");
  std::vector<Gate>& gates = circuit_->gates;
  if (gates.size() == kMaxGates)
    throw Error(ExitCode::bad_input, fmt::format("{} needs over {} gates", circuit_->name, kMaxGates),
                "split it into several");
  const auto wire = static_cast<Wire>(gates.size());
  if (gate.kind == Gate::Kind::sum) {
    if (sharing == Sharing::allowed) {
      const auto [entry, is_new] = sums_.try_emplace({gate.terms, gate.constant, gate.slack}, wire);
      if (!is_new) return entry->second;
    }
    gate.per_row =
        std::ranges::any_of(gate.terms, [this](const auto& term) { return is_per_row(term.first); });
    gate.masked = gate.per_row && gate.constant == 0 &&
                  std::ranges::all_of(gate.terms, [this](const auto& term) { return is_masked(term.first); });
    gate.depth = depth(gate.terms);
    gate.padding = padding_of(gate);
  } else if (gate.is_public()) {
    gate.padding = gate.masked ? PaddingFacts::of(Padding::zero) : PaddingFacts::of_constant(false);
  }
  gates.push_back(std::move(gate));
  return wire;
}

Pending Builder::leaf(Gate gate) {
  const Interval range = gate.range;
  if (range.is_single()) return sum({}, range.lowest);
  return in_range(add_gate(std::move(gate)), range);
}

Pending Builder::sum(const std::vector<Term>& terms, const Real& constant) {
  const auto has_rows = [this](const Term& term) {
    return std::ranges::any_of(term.value->terms,
                               [this](const auto& inner) { return is_per_row(inner.first); });
  };
  const bool per_row = std::ranges::any_of(terms, has_rows);
  Pending total{.constant = constant, .range = {constant, constant}};
  Real largest_constant = abs(constant);
  for (const Term& term : terms) {
    // A mean has to be whole before any row can use it.
    const Pending value = per_row && !has_rows(term) ? settled(*term.value) : *term.value;
    for (const auto& [monomial, weight] : value.terms) total.terms[monomial] += term.weight * weight;
    total.constant += term.weight * value.constant;
    largest_constant = std::max(largest_constant, abs(term.weight * value.constant));
    total.slack += abs(term.weight) * value.slack;
    total.range = total.range + value.range * term.weight;
  }
  const Real trace = (total.range.highest - total.range.lowest) * kTrace;
  std::erase_if(total.terms, [&trace](const auto& term) { return abs(term.second) <= trace; });
  Real reach = total.slack;
  for (const auto& term : total.terms) reach += abs(term.second);
  // Constants that dwarf the terms leave too few bits for them.
  if (const Real lost = largest_constant * kConstantRounding;
      !total.terms.empty() && lost > reach * kUnnoticed) {
    total.slack += lost;
    reach += lost;
  }
  total.range = total.range.within({total.constant - reach, total.constant + reach});
  return total;
}

Wire Builder::wire_of(const Pending& value, const Interval& range) {
  Gate gate{.constant = (value.constant - range.centre()) / range.radius(),
            .slack = (value.slack / range.radius()).to_double()};
  if (abs(gate.constant) < kTrace) gate.constant = 0;
  for (const auto& [monomial, weight] : value.terms) gate.terms[monomial] = weight / range.radius();
  const bool is_copy = gate.terms.size() == 1 && is_linear(gate.terms) && gate.constant == 0 &&
                       gate.slack == 0 && abs(gate.terms.begin()->second - 1) < kTrace;
  return is_copy ? gate.terms.begin()->first.left : add_gate(std::move(gate));
}

Pending Builder::normalised(const Pending& value, const Interval& range) {
  return in_range(wire_of(value, range), {-1, 1});
}

Pending Builder::settled(const Pending& value) {
  return is_linear(value.terms) ? value : in_range(wire_of(value, value.range), value.range);
}

Pending Builder::multiply(const Pending& left, const Pending& right) {
  if (left.terms.empty() && left.slack == 0) return sum({{&right, left.constant}});
  if (right.terms.empty() && right.slack == 0) return sum({{&left, right.constant}});
  const Interval first = frame_of(left, right);
  const Interval second = frame_of(right, left);
  const Wire a = wire_of(left, first);
  const Wire b = wire_of(right, second);
  Pending product{.constant = first.centre() * second.centre(), .range = left.range * right.range};
  const auto add = [&product](const Monomial& monomial, const Real& weight) {
    if (weight != 0) product.terms[monomial] += weight;
  };
  add({std::min(a, b), std::max(a, b)}, first.radius() * second.radius());
  add({a}, first.radius() * second.centre());
  add({b}, first.centre() * second.radius());
  if (a == b && left.range.lowest == right.range.lowest && left.range.highest == right.range.highest)
    product.range = left.range.squared();
  return sum({{&product}});
}

std::size_t Builder::factor_depth(const Monomial& term) const {
  return std::max(gate(term.left).depth, gate(term.right.value_or(term.left)).depth);
}

std::size_t Builder::depth(const std::map<Monomial, Real>& terms) const {
  std::size_t deepest = 0;
  for (const auto& term : terms) deepest = std::max(deepest, factor_depth(term.first));
  // A multiple of one gate only has another scale.
  return deepest + (terms.size() <= 1 && is_linear(terms) ? 0 : 1);
}

bool Builder::is_per_row(const Monomial& term) const {
  return !term.averaged && (gate(term.left).per_row || gate(term.right.value_or(term.left)).per_row);
}

}  // namespace hetool::ckks
