#include "runtime/joint/share.h"

#include <algorithm>
#include <cstring>

#include "ring/samplers.h"

namespace hetool::runtime {
namespace {

constexpr std::size_t kSealedSeedBytes = sizeof(Seed) + sizeof(Lock::Tag);

}  // namespace

format::KeyId fingerprint_of(const Digest& digest) {
  format::KeyId id;
  std::copy_n(digest.begin(), id.size(), id.begin());
  return id;
}

Digest digest_of(const Parameters& parameters) {
  return Hasher().add_text(format::encode_parameters(parameters)).finish();
}

Share::Share(const format::ContainerReader& file)
    : Share(file.header().parameters, file.header().joint.value().party, {}) {
  file.read_key(seed_.bytes());
}

Share::Share(Parameters parameters, std::size_t party, const SecretSeed& seed)
    : parameters_(std::move(parameters)), ceremony_(digest_of(parameters_)), party_(party), seed_(seed) {}

rns::SmallPoly Share::piece_from(const SecretSeed& seed) const {
  const CryptoParameters& crypto = parameters_.crypto();
  return ring::sample_secret(crypto.secret, parameters_.shape().dimension, crypto.sigma,
                             seed.derived("secret").stream());
}

rns::SmallPoly Share::blinder() const {
  const CryptoParameters& crypto = parameters_.crypto();
  return ring::sample_secret(rlwe::blinder_for(crypto.secret), parameters_.shape().dimension, crypto.sigma,
                             seed_.derived("blinder").stream());
}

rns::SmallPoly Share::secret() const {
  rns::SmallPoly sum(parameters_.shape().dimension);
  const std::vector<Parties::Set> holders = parties().pieces();
  for (std::size_t piece = 0; piece < holders.size(); ++piece)
    if (Parties::maker_of(holders[piece]) == party_)
      std::ranges::transform(sum, piece_from(seed_.derived("piece", piece)), sum.begin(), std::plus());
  return sum;
}

rlwe::RowRandomness Share::randomness_for(const KeyPurpose& key) const {
  return [this, key](std::size_t row) {
    const Seed mask = Hasher()
                          .add_bytes(ceremony_)
                          .add_number(static_cast<Word>(key.kind))
                          .add_number(key.exponent)
                          .add_number(row)
                          .finish();
    return rlwe::Randomness{mask, seed_.derived("round 1", 0, mask).stream()};
  };
}

SecretStream Share::error_for_round_2(const Digest& round_1, std::size_t row) const {
  return seed_.derived("round 2", row, round_1).stream();
}

std::vector<Share::Delivery> Share::deliveries_of(std::size_t maker) const {
  const std::vector<Parties::Set> holders = parties().pieces();
  std::vector<Delivery> deliveries;
  for (std::size_t piece = 0; piece < holders.size(); ++piece)
    for (std::size_t holder = maker + 1; holder < parties().size(); ++holder)
      if (Parties::maker_of(holders[piece]) == maker && Parties::has(holders[piece], holder))
        deliveries.push_back({piece, holder});
  return deliveries;
}

Lock Share::lock_for(const Delivery& delivery, std::size_t other, const format::Joint& joint) const {
  return seed_.derived("exchange")
      .lock_with(
          joint.members[other].exchange_key,
          Hasher().add_bytes(joint.subject).add_number(delivery.piece).add_number(delivery.holder).finish());
}

std::string Share::sealed_pieces(const format::Joint& round_1) const {
  std::string sealed;
  for (const Delivery& delivery : deliveries_of(party_)) {
    SecretSeed seed = seed_.derived("piece", delivery.piece);
    const Lock::Tag tag = lock_for(delivery, delivery.holder, round_1).lock(seed.bytes(), round_1.subject);
    sealed.append(seed.value().begin(), seed.value().end()).append(tag.begin(), tag.end());
  }
  return sealed;
}

std::vector<SecretSeed> Share::held_pieces(const format::ContainerReader& eval_key) const {
  const format::Joint& joint = eval_key.header().joint.value();
  const std::vector<Parties::Set> holders = parties().pieces();
  std::vector<SecretSeed> seeds;
  for (const std::size_t piece : parties().pieces_of(party_)) {
    const std::size_t maker = Parties::maker_of(holders[piece]);
    if (maker == party_) {
      seeds.push_back(seed_.derived("piece", piece));
      continue;
    }
    const std::vector<Delivery> deliveries = deliveries_of(maker);
    const auto own = std::ranges::find_if(
        deliveries, [&](const Delivery& one) { return one.piece == piece && one.holder == party_; });
    const std::string& all = joint.members[maker].sealed_pieces;
    const auto opens = [&](SecretSeed& seed) {
      const char* sealed = &all[(own - deliveries.begin()) * kSealedSeedBytes];
      Lock::Tag tag;
      std::memcpy(seed.bytes().data(), sealed, sizeof(Seed));
      std::memcpy(tag.data(), sealed + sizeof(Seed), tag.size());
      return lock_for(*own, maker, joint).unlock(seed.bytes(), joint.subject, tag);
    };
    if (all.size() != deliveries.size() * kSealedSeedBytes || !opens(seeds.emplace_back()))
      format::fail_damaged(eval_key.name(),
                           "what " + parties().names[maker] + " sealed for " + name() + " does not open");
  }
  return seeds;
}

}  // namespace hetool::runtime
