#pragma once

#include "circuit/builtins.h"
#include "ring/fermat_layout.h"
#include "schemes/bfv/setting.h"

namespace hetool {

constexpr std::size_t kMaxKeyPrimes = 96;

/// Parameters as a file states them: not yet checked.
struct ParameterSpec {
  std::string scheme = "bfv";
  std::size_t cyclotomic_index = 0;
  std::string basis = "normal";
  std::vector<Word> plain_moduli{2};
  std::vector<Word> moduli;
  std::vector<Word> special_moduli;
  std::string secret = "ternary";
  double sigma = 3.2;

  /// What they were made for: circuits to run one after another, and the columns that those read.
  std::vector<std::string> circuits;
  Settings settings;
  std::vector<ColumnSpec> inputs;
  std::size_t depth = 0;

  bool operator==(const ParameterSpec&) const = default;
};

/// Parameters that the engine can work with, though they may be weak.
class Parameters {
 public:
  /// Refuses what is not valid. `origin` names the file in messages.
  Parameters(ParameterSpec spec, const std::string& origin);

  [[nodiscard]] const ParameterSpec& spec() const { return spec_; }
  [[nodiscard]] const ring::FermatLayout& layout() const { return *layout_; }
  [[nodiscard]] const ring::RingShape& shape() const { return layout_->shape; }
  [[nodiscard]] const bfv::Setting& setting() const { return setting_; }

  [[nodiscard]] rns::Basis chain() const { return setting_.basis(setting_.top_level()); }
  [[nodiscard]] rns::Basis key_basis() const { return setting_.basis(setting_.key_primes()); }
  [[nodiscard]] double log2_key_modulus() const { return setting_.bits(setting_.key_primes()); }
  /// A lower bound; 0 if they are below 128 bits.
  [[nodiscard]] int security_bits() const;

 private:
  ParameterSpec spec_;
  const ring::FermatLayout* layout_;
  bfv::Setting setting_;
};

/// The supported rings, for a hint.
[[nodiscard]] std::string describe_rings();

}  // namespace hetool
