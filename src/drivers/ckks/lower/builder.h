#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "drivers/ckks/lower/circuit.h"

namespace hetool::ckks {

/// A weighted sum of monomials that is not yet a gate, so that later sums can join it and share its
/// rescaling.
struct Pending {
  std::map<Monomial, Real> terms;
  Real constant;
  /// How far the sum may be from the exact value, which lies in `range`.
  Real slack;
  Interval range;
};

/// Adds gates to a circuit, each once.
class Builder {
 public:
  struct Term {
    const Pending* value;
    Real weight = 1;
  };

  /// Cells come by the hundred from a few factors, so with `for_cells` those share their products with the
  /// mask.
  explicit Builder(Circuit& circuit, bool for_cells = false)
      : circuit_(&circuit), masking_(for_cells ? Sharing::allowed : Sharing::none) {}

  /// An input or a clear gate, as the value in its range.
  [[nodiscard]] Pending leaf(Gate gate);
  [[nodiscard]] Pending sum(const std::vector<Term>& terms, const Real& constant = 0);
  [[nodiscard]] Pending multiply(const Pending& left, const Pending& right);
  [[nodiscard]] Pending mean(const Pending& value);
  /// With its products and means made into a gate, so that they are not computed for each user.
  [[nodiscard]] Pending settled(const Pending& value);
  /// The value mapped from `range`, which holds it, to [-1, 1].
  [[nodiscard]] Pending normalised(const Pending& value, const Interval& range);
  [[nodiscard]] Wire wire_of(const Pending& value, const Interval& range);
  /// For a value in [-1, 1].
  [[nodiscard]] Wire cell_of(const Pending& value);

  /// Once they are a gate.
  [[nodiscard]] std::size_t depth(const std::map<Monomial, Real>& terms) const;
  /// The same rows, and 0 in the slots that hold none.
  [[nodiscard]] Wire masked(Wire wire) { return masked(wire, gate(wire).depth); }

 private:
  enum class Sharing { allowed, none };

  Wire add_gate(Gate gate, Sharing sharing = Sharing::allowed);
  [[nodiscard]] const Gate& gate(Wire wire) const { return circuit_->gates[wire]; }
  [[nodiscard]] std::size_t factor_depth(const Monomial& term) const;
  [[nodiscard]] bool is_per_row(const Monomial& term) const;
  [[nodiscard]] bool is_masked(const Monomial& term) const;
  [[nodiscard]] PaddingFacts padding_of(const Gate& sum) const;

  /// These multiply by the mask, and put it where it leaves the factors within `depth`, if anywhere does.
  [[nodiscard]] Monomial masked(const Monomial& term, std::size_t depth);
  [[nodiscard]] Wire masked(Wire wire, std::size_t depth);
  [[nodiscard]] bool can_mask(Wire wire, std::size_t depth);
  [[nodiscard]] Wire mask();

  Circuit* circuit_;
  Sharing masking_;
  std::size_t deepest_mean_ = 0;
  std::map<std::tuple<std::map<Monomial, Real>, Real, double>, Wire> sums_;
  std::optional<Wire> mask_;
  std::map<std::pair<Wire, std::size_t>, bool> maskable_;
  std::map<std::pair<Wire, std::size_t>, Wire> masked_;
};

}  // namespace hetool::ckks
