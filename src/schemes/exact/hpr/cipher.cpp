#include <cmath>

#include "base/parallel.h"
#include "ring/samplers.h"
#include "rlwe/secret_spectrum.h"
#include "schemes/exact/hpr/hpr.h"
#include "schemes/exact/hpr/radix.h"

namespace hetool::exact::hpr {
namespace {

/// Multiplies numbers by a small polynomial, and adds an error.
class Sampler : public ZeroEncryptor {
 public:
  Sampler(const Ring& ring, const Context& context)
      : ring_(&ring),
        context_(&context),
        radix_(ring.arithmetic(), context),
        wide_(radix_.wide(context.expansion_bits() + std::log2(ring::kGaussianReach * context.sigma()) + 2)) {
  }

 protected:
  [[nodiscard]] const Ring& ring() const { return *ring_; }
  [[nodiscard]] const Context& context() const { return *context_; }
  [[nodiscard]] const Basis& wide() const { return wide_; }

  [[nodiscard]] std::vector<Operand> transform(DigitSpan digits) const {
    std::vector<Operand> operands;
    for (Poly& digit : radix_.widen(digits, wide_)) operands.push_back(ring_->to_operand(std::move(digit)));
    return operands;
  }

  /// `adjust` may add to the wide digits.
  [[nodiscard]] Digits sample(const std::vector<Operand>& number, const Operand& small,
                              const std::function<void(Digits&)>& adjust = {}) const {
    Digits product;
    product.reserve(number.size());
    for (const Operand& digit : number) product.push_back(ring_->multiply(digit, small, digit.basis()));
    ring_->arithmetic().add_small(product[0], ring::sample_error(*ring_, context_->sigma()));
    if (adjust) adjust(product);
    Digits carried = radix_.carry(product, product.size());
    for (Poly& digit : product) digit.wipe();
    return carried;
  }

 private:
  const Ring* ring_;
  const Context* context_;
  Radix radix_;
  Basis wide_;
};

class SecretKey final : public Sampler {
 public:
  SecretKey(const Ring& ring, const Context& context, SmallPoly secret)
      : Sampler(ring, context), negated_(ring.to_operand(negate(std::move(secret)), wide())) {}

  [[nodiscard]] Ciphertext encrypt_zero() const override { return encrypt({}); }

  /// First a row for each residue of each digit, then, if those differ, one for each whole digit. Every row
  /// is uniform modulo all of Q: a shorter one would either not decrypt or give the secret away.
  [[nodiscard]] rlwe::SwitchingKey product_key() const {
    const Secret<Poly> square(ring().multiply(*negated_, *negated_, wide()));
    const Basis primes = context().chain();
    const std::size_t fine_rows = context().top_level() * primes.size();
    rlwe::SwitchingKey rows(context().product_rows());
    parallel_for(rows.size(), [&](std::size_t row) {
      rows[row] = encrypt([&](Digits& digits) {
        if (row < fine_rows)
          ring().arithmetic().add_scaled(digits[row / primes.size()], *square,
                                         primes.product() / primes[row % primes.size()].value);
        else
          ring().arithmetic().add(digits[row - fine_rows], {&*square});
      });
    });
    return rows;
  }

 private:
  static SmallPoly negate(SmallPoly x) {
    for (std::int64_t& coefficient : x) coefficient = -coefficient;
    return x;
  }

  [[nodiscard]] Ciphertext encrypt(const std::function<void(Digits&)>& adjust) const {
    const Seed seed = public_seed();
    Digits mask = rlwe::expand_parts(seed, context().chain(), ring().shape().length(), context().top_level());
    Ciphertext ciphertext{sample(transform(mask), *negated_, adjust), seed};
    append(ciphertext, std::move(mask));
    return ciphertext;
  }

  Secret<Operand> negated_;
};

class PublicKey final : public Sampler {
 public:
  PublicKey(const Ring& ring, const Context& context, const Ciphertext& key)
      : Sampler(ring, context), parts_{transform(digits_of(key, 0)), transform(digits_of(key, 1))} {}

  [[nodiscard]] Ciphertext encrypt_zero() const override {
    const Secret<Operand> blinder(
        ring().to_operand(ring::sample_secret(rlwe::blinder_for(context().secret()), ring().shape().dimension,
                                              context().sigma()),
                          wide()));
    Ciphertext ciphertext;
    for (const std::vector<Operand>& part : parts_) append(ciphertext, sample(part, *blinder));
    return ciphertext;
  }

 private:
  std::array<std::vector<Operand>, 2> parts_;
};

class DigitCipher final : public Cipher {
 public:
  using Cipher::Cipher;

  [[nodiscard]] Keys make_keys() const override {
    SmallPoly secret = rlwe::draw_secret(ring(), context().secret(), context().sigma());
    const SecretKey key(ring(), context(), secret);
    return {std::move(secret), {key.encrypt_zero(), key.product_key()}};
  }

  [[nodiscard]] std::unique_ptr<ZeroEncryptor> secret_encryptor(const SmallPoly& secret) const override {
    return std::make_unique<SecretKey>(ring(), context(), secret);
  }

  [[nodiscard]] std::unique_ptr<ZeroEncryptor> public_encryptor(const Ciphertext& key) const override {
    return std::make_unique<PublicKey>(ring(), context(), key);
  }

  void add_plaintext(Word plain_modulus, Ciphertext& ciphertext, const SmallPoly& plaintext) const override {
    Radix(ring().arithmetic(), context()).add_plaintext(plain_modulus, ciphertext, plaintext);
  }
};

}  // namespace

std::unique_ptr<Cipher> make_cipher(const Ring& ring, const Context& context) {
  return std::make_unique<DigitCipher>(ring, context);
}

}  // namespace hetool::exact::hpr
