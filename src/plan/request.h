#pragma once

#include "plan/parameters.h"
#include "security/estimate.h"
#include "security/guidelines.h"

namespace hetool::plan {

constexpr Word kDefaultPlainModulus = 65537;

/// What a user asks of parameters.
struct Request {
  /// Each runs on the outputs of those before it, and on fresh ciphertexts for its other inputs.
  std::vector<Circuit> circuits;
  Settings settings;

  /// With no circuits: any computation of this depth, modulo a prime or else exact for results of a type.
  std::size_t depth = 0;
  Word plain_modulus = kDefaultPlainModulus;
  std::optional<ColumnType> type;

  std::size_t slots = 1;
  double security_bits = security::kRequiredBits;
  security::Model model;
  SecretDistribution secret;
  double sigma = 3.2;
  std::optional<std::size_t> cyclotomic_index;
  std::optional<std::size_t> ring_dimension;

  [[nodiscard]] bool allows(const ring::RingShape& shape) const {
    return cyclotomic_index.value_or(shape.index) == shape.index &&
           ring_dimension.value_or(shape.dimension) == shape.dimension;
  }
};

/// A checked request, as the work that each candidate is planned for.
class Workload {
 public:
  /// Refuses what makes no sense, whatever the ring. It keeps a reference to the request.
  explicit Workload(const Request& request);

  [[nodiscard]] const Request& request() const { return *request_; }
  [[nodiscard]] const std::vector<Circuit>& circuits() const {
    return request_->circuits.empty() ? stand_in_ : request_->circuits;
  }
  /// All but the ring and the moduli.
  [[nodiscard]] const ParameterSpec& purpose() const { return purpose_; }
  /// The budget that the last result has to leave.
  [[nodiscard]] double budget_bits() const;

  /// Those for its plaintexts, whether the request allows them or not.
  [[nodiscard]] const std::vector<ring::RingShape>& rings() const;
  /// The sets of plaintext moduli that are worth trying on a ring.
  [[nodiscard]] std::vector<std::vector<Word>> plaintext_choices(const ring::RingShape& shape) const;

 private:
  const Request* request_;
  std::vector<Circuit> stand_in_;
  ParameterSpec purpose_;
};

/// The column x, squared `count` times: no circuit of that depth adds more noise by its products.
[[nodiscard]] Circuit squarings(std::size_t count);

}  // namespace hetool::plan
