#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "params/spec.h"

namespace hetool {
inline namespace params {

/// Why the engine cannot take it, or nothing.
[[nodiscard]] std::optional<std::string> problem_with_plain_modulus(Word modulus);
[[nodiscard]] std::optional<std::string> problem_with_sigma(double sigma);

/// Past this a sparse secret would be harder to guess than the ternary one that blinds a public key.
[[nodiscard]] inline std::size_t max_secret_weight(std::size_t dimension) { return dimension / 2; }

/// The checks of a spec that all schemes share. Each refusal names `origin` and the key at fault.
class Validator {
 public:
  Validator(const ParameterSpec& spec, std::string origin) : spec_(&spec), origin_(std::move(origin)) {}

  [[noreturn]] void refuse(std::string_view key, const std::string& problem,
                           const std::string& hint = "hetool paramgen writes valid parameters") const;
  void check_within(std::string_view key, std::size_t value, std::size_t least, std::size_t most) const;
  /// Checks the secret, the errors and the count of primes.
  void check_sizes(const ring::RingShape& shape) const;
  /// Refuses a prime that it has been shown before.
  void check_new(std::string_view key, Word prime);
  /// The primes have to be 1 modulo `step`.
  [[nodiscard]] rns::Basis checked_basis(std::string_view key, const std::vector<Word>& primes, Word step,
                                         int most_bits = kernels::kMaxWidePrimeBits);

 private:
  const ParameterSpec* spec_;
  std::string origin_;
  std::set<Word> seen_;
};

}  // namespace params
}  // namespace hetool
