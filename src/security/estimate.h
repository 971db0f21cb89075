#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "security/modern/modern.h"
#include "security/problem.h"

/// Security estimates, whatever the model. Each refuses a problem that `check_problem` would.
namespace hetool::security {

constexpr double kMinLog2Modulus = 2;

struct Model {
  enum class Kind {
    /// Primal, dual and hybrid attacks, with sieving.
    modern,
    /// The distinguishing attack with BKZ 2.0, after Lepoint and Naehrig (2014).
    bkz2,
  };

  Kind kind = Kind::modern;
  /// The costs of the modern model.
  CostModel cost = CostModel::matzov;

  /// From --model and --cost (matzov, core-svp, core-svp-quantum; a cost is refused with bkz2).
  [[nodiscard]] static Model parse(std::string_view model, const std::optional<std::string>& cost);
  /// As on the command line. The costs of bkz2 are "cn13".
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] std::string_view cost_name() const;
  /// Such as "the modern model with MATZOV costs".
  [[nodiscard]] std::string description() const;
};

[[nodiscard]] std::vector<Attack> attacks(const Problem& problem, const Model& model);

/// The cheapest attack's, rounded down to a tenth.
[[nodiscard]] double security_bits(const Problem& problem, const Model& model = {});

/// The largest log2 q that gives `bits` of security, or 0 if none does. It ignores the problem's own modulus.
[[nodiscard]] double max_log2_modulus(Problem problem, double bits, const Model& model = {});

/// Refuses what the models are not made for, and names the flag that is to blame.
void check_problem(const Problem& problem);

}  // namespace hetool::security
