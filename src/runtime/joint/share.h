#pragma once

#include "base/secret_seed.h"
#include "format/container.h"
#include "rlwe/key_switching.h"

namespace hetool::runtime {

/// What parties compare: the first half of a digest.
[[nodiscard]] format::KeyId fingerprint_of(const Digest& digest);
/// It names a ceremony, since the parameters have a nonce.
[[nodiscard]] Digest digest_of(const Parameters& parameters);

/// One party's secret. It is a single seed, from which comes all that the party ever draws.
class Share {
 public:
  /// From an unlocked share.key.
  explicit Share(const format::ContainerReader& file);
  Share(Parameters parameters, std::size_t party, const SecretSeed& seed);

  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  [[nodiscard]] const Parties& parties() const { return parameters_.crypto().parties.value(); }
  [[nodiscard]] std::size_t party() const { return party_; }
  [[nodiscard]] const std::string& name() const { return parties().names[party_]; }
  [[nodiscard]] Digest exchange_key() const { return seed_.derived("exchange").exchange_key(); }

  /// The sum of the pieces that this party draws. Those of all parties add up to the joint secret.
  [[nodiscard]] rns::SmallPoly secret() const;
  [[nodiscard]] rns::SmallPoly blinder() const;
  [[nodiscard]] rns::SmallPoly piece_from(const SecretSeed& seed) const;
  /// For round 1. Each row of each key has its own mask, which all parties have in common.
  [[nodiscard]] rlwe::RowRandomness randomness_for(const KeyPurpose& key) const;
  [[nodiscard]] SecretStream error_for_round_2(const Digest& round_1, std::size_t row) const;

  /// Seals the seed of each piece that it draws for each other holder.
  [[nodiscard]] std::string sealed_pieces(const format::Joint& round_1) const;
  /// The seeds of all that it holds, in the order of Parties::pieces_of.
  [[nodiscard]] std::vector<SecretSeed> held_pieces(const format::ContainerReader& eval_key) const;

 private:
  /// A sealed seed, as a member has them one after another.
  struct Delivery {
    std::size_t piece;
    std::size_t holder;
  };

  [[nodiscard]] std::vector<Delivery> deliveries_of(std::size_t maker) const;
  [[nodiscard]] Lock lock_for(const Delivery& delivery, std::size_t other, const format::Joint& joint) const;

  Parameters parameters_;
  Digest ceremony_;
  std::size_t party_;
  SecretSeed seed_;
};

}  // namespace hetool::runtime
