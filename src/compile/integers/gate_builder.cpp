#include "compile/integers/gate_builder.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"

namespace hetool::integers {
namespace {

/// A longer sum becomes a gate, or every sum that uses it would add up its terms again.
constexpr std::size_t kMostLooseTerms = 8;

Affine alone(Wire wire) { return {.terms = {{wire, 1}}}; }

}  // namespace

std::size_t Affine::Hash::operator()(const Affine& value) const {
  std::size_t hash = value.constant.hash();
  for (const auto& [wire, weight] : value.terms)
    hash = (hash * 0x9e3779b97f4a7c15 + weight.hash()) * 0x100000001b3 + wire;
  return hash;
}

GateBuilder::GateBuilder(const std::string& name, const mpz_class& modulus, std::size_t most_gates)
    : circuit_(name, modulus == 2 ? Circuit::Wires::bits : Circuit::Wires::integers),
      modulus_(modulus),
      most_gates_(most_gates) {}

void GateBuilder::require_room(std::size_t gates) const {
  if (facts_.size() + gates > most_gates_)
    throw Error(ExitCode::bad_input, fmt::format("{} needs over {} gates", circuit_.name(), most_gates_),
                "give its columns narrower types, or split it");
}

Wire GateBuilder::add_gate(Gate gate, Facts facts) {
  require_room(1);
  facts_.push_back(std::move(facts));
  return circuit_.add_gate(std::move(gate));
}

std::vector<Affine> GateBuilder::add_input(const ColumnSpec& spec, const Encoding& encoding) {
  require_room(encoding.wires(spec.type));
  std::vector<Affine> values;
  for (const Wire wire : circuit_.add_input(spec, encoding)) {
    values.push_back(alone(wire));
    facts_.push_back({0, encoding.padding == Padding::zero ? std::optional<Weight>(0) : std::nullopt});
  }
  return values;
}

Affine GateBuilder::sum(std::span<const Term> terms, const Weight& constant) {
  Affine total{.constant = constant};
  std::vector<std::pair<Wire, Weight>>& all = total.terms;
  std::size_t count = 0;
  for (const Term& term : terms) count += term.weight == 0 ? 0 : term.value->terms.size();
  all.reserve(count);
  for (const auto& [value, factor] : terms) {
    if (factor == 0) continue;
    total.constant = total.constant + factor * value->constant;
    for (const auto& [wire, weight] : value->terms) all.emplace_back(wire, factor * weight);
  }
  total.constant = total.constant.reduced(modulus_);
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  std::size_t kept = 0;
  for (std::size_t next = 0; next < all.size();) {
    auto [wire, weight] = std::move(all[next]);
    for (++next; next < all.size() && all[next].first == wire; ++next) weight = weight + all[next].second;
    if (Weight least = weight.reduced(modulus_); least != 0) all[kept++] = {wire, std::move(least)};
  }
  all.resize(kept);
  if (total.terms.size() > kMostLooseTerms) total.terms = {core_of(total)};
  return total;
}

std::pair<Wire, Weight> GateBuilder::core_of(const Affine& value) {
  if (value.terms.size() == 1) return *value.terms.begin();
  Affine core{value.terms};
  const int sign = value.terms[0].second < 0 ? -1 : 1;
  for (auto& term : core.terms) term.second = term.second * sign;
  return {wire_of(core), sign};
}

Wire GateBuilder::wire_of(const Affine& value) {
  if (value.terms.size() == 1 && value.terms.begin()->second == 1 && value.constant == 0)
    return value.terms.begin()->first;
  if (const auto known = sums_.find(value); known != sums_.end()) return known->second;
  Gate gate{.kind = Gate::Kind::sum, .constant = value.constant == 0 ? mpz_class() : value.constant.value()};
  gate.operands.reserve(value.terms.size());
  for (const auto& [wire, weight] : value.terms)
    weight == 1 ? gate.add_term(wire) : gate.add_term(wire, weight.value());
  return sums_[value] = add_gate(std::move(gate), {depth(value), padding(value)});
}

Wire GateBuilder::product_of(Wire left, Wire right) {
  if (left == right && is_on_bits()) return left;
  const std::pair<Wire, Wire> operands = std::minmax(left, right);
  const Word key = Word{operands.first} << 32 | operands.second;
  if (const auto known = products_.find(key); known != products_.end()) return known->second;
  const Facts& a = facts_[left];
  const Facts& b = facts_[right];
  Facts facts{std::max(a.depth, b.depth) + 1};
  if (a.padding && b.padding)
    facts.padding = (*a.padding * *b.padding).reduced(modulus_);
  else if (a.padding == 0 || b.padding == 0)
    facts.padding = 0;
  return products_[key] =
             add_gate({Gate::Kind::product, {operands.first, operands.second}}, std::move(facts));
}

/// Constants and signs stay outside the gate, so that x y, (1 - x) y and (1 - x)(1 - y) are one product.
Affine GateBuilder::multiply(const Affine& left, const Affine& right) {
  if (left.is_constant()) return sum({{&right, left.constant}});
  if (right.is_constant()) return sum({{&left, right.constant}});
  const auto [left_wire, left_factor] = core_of(left);
  const auto [right_wire, right_factor] = core_of(right);
  const Affine core = alone(product_of(left_wire, right_wire));
  return sum({{&core, left_factor * right_factor}, {&left, right.constant}, {&right, left.constant}},
             left.constant * right.constant * -1);
}

Affine GateBuilder::total(const Affine& value) {
  const Wire operand = wire_of(value);
  const auto [entry, is_new] = totals_.try_emplace(operand);
  if (is_new) entry->second = add_gate({Gate::Kind::total, {operand}}, {facts_[operand].depth});
  return alone(entry->second);
}

Affine GateBuilder::masked(const Affine& value, const Affine& mask) {
  const std::size_t deepest = depth(value);
  Affine shallower{.constant = value.constant};
  Affine result;
  for (const auto& [wire, weight] : value.terms) {
    if (facts_[wire].depth < deepest) {
      shallower.terms.emplace_back(wire, weight);
      continue;
    }
    std::vector<Wire> factors = circuit_.gates()[wire].operands;
    std::ranges::sort(factors, {}, [this](Wire factor) { return facts_[factor].depth; });
    if (circuit_.gates()[wire].kind != Gate::Kind::product ||
        facts_[factors[0]].depth == facts_[factors[1]].depth)
      return multiply(value, mask);
    const Affine term = multiply(multiply(alone(factors[0]), mask), alone(factors[1]));
    result = sum({{&result}, {&term, weight}});
  }
  const Affine rest = multiply(shallower, mask);
  return sum({{&result}, {&rest}});
}

void GateBuilder::note_bit(const Affine& value) {
  if (!ranges_ || value.is_constant()) return;
  const auto [wire, factor] = core_of(value);
  if (factor != 1 && factor != -1) return;
  const mpz_class lowest =
      factor == 1 ? mpz_class(-value.constant.value()) : mpz_class(value.constant.value() - 1);
  ranges_->emplace(wire, Range{lowest, lowest + 1});
}

std::optional<Range> GateBuilder::range_of(Wire wire) const {
  return ranges_ && ranges_->contains(wire) ? std::optional(ranges_->at(wire)) : std::nullopt;
}

std::size_t GateBuilder::depth(const Affine& value) const {
  std::size_t depth = 0;
  for (const auto& term : value.terms) depth = std::max(depth, facts_[term.first].depth);
  return depth;
}

std::optional<Weight> GateBuilder::padding(const Affine& value) const {
  Weight total = value.constant;
  for (const auto& [wire, weight] : value.terms) {
    const std::optional<Weight>& term = facts_[wire].padding;
    if (!term) return std::nullopt;
    total = total + weight * *term;
  }
  return total.reduced(modulus_);
}

}  // namespace hetool::integers
