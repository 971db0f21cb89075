#pragma once

#include <algorithm>
#include <any>
#include <memory>
#include <vector>

#include "params/forms.h"
#include "params/key_layout.h"
#include "params/spec.h"
#include "params/stored_column.h"
#include "ring/ring.h"
#include "security/problem.h"
#include "table/encoding.h"

namespace hetool {
inline namespace params {

class Parameters;

/// What a scheme works out when it checks a spec. Other code reads this, and so need not ask which it is.
struct SchemeFacts {
  ring::RingShape shape;
  /// The rows of a batch.
  std::size_t slots = 0;
  KeyLayout keys;
  Plaintexts plaintexts;
  /// The public key is an instance of NTRU as well, and is never taken as secure.
  bool is_ntru = false;
  /// Beside its polynomials, a thread holds so many limbs' worth of errors, plaintexts and slots.
  std::size_t loose_limbs = 0;
  /// The scheme's own constants.
  std::any context;
  /// Gives a column the shape and the noise of fresh ciphertexts.
  StoredColumn (*fresh_column)(const Parameters&, const ColumnSpec&, const Encoding&,
                               bool from_secret_key) = nullptr;
};

/// Parameters that the engine can work with, though they may be weak. schemes::check makes them.
class Parameters {
 public:
  Parameters(ParameterSpec spec, SchemeFacts facts)
      : spec_(std::make_shared<const ParameterSpec>(std::move(spec))),
        facts_(std::make_shared<const SchemeFacts>(std::move(facts))) {}

  [[nodiscard]] const ParameterSpec& spec() const { return *spec_; }
  [[nodiscard]] const CryptoParameters& crypto() const { return spec_->crypto; }
  [[nodiscard]] const Schema& schema() const { return spec_->schema; }
  [[nodiscard]] const Purpose& purpose() const { return spec_->purpose; }
  [[nodiscard]] const SchemeFacts& facts() const { return *facts_; }
  [[nodiscard]] const ring::RingShape& shape() const { return facts_->shape; }
  [[nodiscard]] std::size_t slots() const { return facts_->slots; }
  /// How many ciphertexts hold a column of one batch, under each plaintext prime.
  [[nodiscard]] std::size_t ciphertexts(const StoredColumn& column) const {
    return divide_rounding_up(column.encoding.wires(column.spec.type), crypto().packed_bits);
  }
  [[nodiscard]] const Plaintexts& plaintexts() const { return facts_->plaintexts; }
  /// How many ciphertexts hold one wire of a batch.
  [[nodiscard]] std::size_t plain_primes() const {
    return std::max<std::size_t>(crypto().plain_moduli.size(), 1);
  }
  /// Whether they hold whole integers, in a ring where a summary's cells can share a ciphertext.
  [[nodiscard]] bool takes_sql() const {
    return plaintexts().capacity > 2 && !plaintexts().holds_reals && shape().is_power_of_two() &&
           keys().parts == 2;
  }
  /// How many floods a last result gets: one for each piece of a joint key, or else for each shard.
  [[nodiscard]] std::size_t floods(std::size_t shards) const {
    return crypto().parties ? crypto().parties->pieces().size() : shards;
  }
  /// `preferred`, unless the primes are too wide for it.
  [[nodiscard]] const kernels::Backend& backend(const kernels::Backend& preferred) const;
  [[nodiscard]] std::unique_ptr<ring::Ring> make_ring(const kernels::Backend& preferred) const;

  [[nodiscard]] const KeyLayout& keys() const { return facts_->keys; }
  /// The keys that eval.key has.
  [[nodiscard]] std::vector<KeyPurpose> key_purposes() const;
  [[nodiscard]] const rns::Basis& chain() const { return keys().chain; }
  [[nodiscard]] const rns::Basis& key_basis() const { return keys().basis; }
  [[nodiscard]] double log2_key_modulus() const {
    return static_cast<double>(crypto().digits) * key_basis().log2();
  }
  /// What an attacker who holds the keys has to solve.
  [[nodiscard]] security::Problem problem() const {
    // Against all the others, a joint key has the secret and the errors of one piece.
    return {shape().dimension,
            log2_key_modulus(),
            crypto().sigma,
            {crypto().secret.kind, crypto().secret.weight}};
  }
  /// By the modern model.
  [[nodiscard]] double security_bits() const;

  /// How a column in the clear becomes an encrypted one. It refuses a type that the wires cannot hold.
  [[nodiscard]] Encoding encoding_for(const ColumnSpec& column, bool needs_bits) const;
  [[nodiscard]] StoredColumn fresh_column(const ColumnSpec& spec, const Encoding& encoding,
                                          bool from_secret_key) const;

 private:
  std::shared_ptr<const ParameterSpec> spec_;
  std::shared_ptr<const SchemeFacts> facts_;
};

}  // namespace params
}  // namespace hetool
