#include "rlwe/joint_key.h"

#include <algorithm>

#include "base/parallel.h"
#include "ring/samplers.h"

namespace hetool::rlwe {
namespace {

SmallPoly difference_of(SmallPoly left, const SmallPoly& right) {
  std::ranges::transform(left, right, left.begin(), std::minus());
  return left;
}

}  // namespace

ProductKeyMaker::ProductKeyMaker(const Ring& ring, SmallPoly secret, SmallPoly blinder, Basis basis,
                                 double sigma)
    : ring_(&ring),
      secret_(std::move(secret)),
      blinder_(std::move(blinder)),
      basis_(std::move(basis)),
      sigma_(sigma),
      secret_operand_(ring.to_operand(secret_, basis_)),
      difference_(ring.to_operand(difference_of(blinder_, secret_), basis_)) {}

SwitchingKey ProductKeyMaker::first_terms(const std::vector<Basis>& rows,
                                          const RowRandomness& randomness) const {
  const SecretKey secret(*ring_, secret_, basis_, sigma_);
  const SecretKey blinder(*ring_, blinder_, basis_, sigma_);
  const std::vector<mpz_class> weights = RnsGadget::row_weights(rows, basis_);
  SwitchingKey terms(rows.size());
  parallel_for(rows.size(), [&](std::size_t row) {
    const Randomness drawn = randomness(row);
    std::vector<Poly>& parts = terms[row].parts;
    for (const SecretKey* key : {&blinder, &secret})
      parts.push_back(std::move(key->encrypt_zero_from(drawn).parts[0]));
    ring_->arithmetic().add_small(parts[0], secret_, weights[row]);
    ring_->arithmetic().scale(parts[1], -1);
  });
  return terms;
}

Ciphertext ProductKeyMaker::second_term(const Ciphertext& first_sums, const SecretStream& error) const {
  const Secret<Poly> left = phase_of(*ring_, nullptr, first_sums.parts[0], *secret_operand_);
  Secret<Poly> both = phase_of(*ring_, &*left, first_sums.parts[1], *difference_);
  ring_->arithmetic().add_small(*both, ring::sample_error(*ring_, sigma_, error));
  Ciphertext term;
  term.parts.push_back(std::move(*both));
  return term;
}

Poly decryption_term(const Ring& ring, const Operand& piece, const SecretSeed& seed, const Poly& mask,
                     const Flood& flood) {
  Hasher question;
  flood.add_width(add_residues(question, mask));
  Secret<Poly> term = phase_of(ring, nullptr, mask, piece);
  flood.add_to(ring, *term, seed.derived("flood", 0, question.finish()).stream());
  return std::move(*term);
}

}  // namespace hetool::rlwe
