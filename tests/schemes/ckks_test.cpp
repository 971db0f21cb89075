#include <complex>
#include <numbers>

#include "ring/power_of_two/power_of_two_ring.h"
#include "rlwe/secret_spectrum.h"
#include "rns/primes.h"
#include "schemes/ckks/encoder.h"
#include "schemes/ckks/evaluator.h"
#include "schemes/ckks/flooding.h"
#include "schemes/ckks/noise_model.h"
#include "support/polys.h"
#include "support/secret_source.h"
#include "support/statistics.h"

using namespace hetool;
using ckks::Ciphertext;
using Slots = std::vector<std::complex<double>>;

namespace {

constexpr std::size_t kDimension = 1024;
constexpr std::size_t kSlots = kDimension / 2;

ckks::Values draw_values(test::Random& random) {
  ckks::Values values{ckks::kOne, 0 - ckks::kOne};
  while (values.size() < kSlots)
    values.push_back(((DoubleWord{random()} << 64 | random()) >> 5) - ckks::kOne);
  return values;
}

ckks::Context setting_for(int bits) {
  const std::vector<Word> primes = rns::primes_near(Word{1} << bits, 2 * kDimension, 7, ~Word{0}, 62);
  const rns::Basis all = rns::odd_basis(primes);
  return {{.crypto = {.depth = 2, .scale_bits = bits},
           .keys = {.product_key = true, .key_row_primes = 2, .rotation_primes = 4}},
          ring::PowerOfTwoRing::shape_of(kDimension),
          all.prefix(4),
          all.slice(4, 3)};
}

}  // namespace

TEST_CASE("the prime search gives Appendix B of Cheon, Han, Kim, Kim and Song") {
  const auto near = [](int bits, int closeness) {
    return rns::primes_near(Word{1} << bits, Word{1} << 16, 100, Word{1} << (bits - closeness), 62);
  };
  // The paper prints 22.
  CHECK(near(61, 37).size() == 23);
  CHECK(near(61, 37)[0] == 0x20000000000b0001);
  CHECK(near(49, 25).size() == 26);
  std::vector<Word> primes = near(55, 31);
  CHECK(primes.size() == 33);
  primes.resize(15);
  CHECK(primes == std::vector<Word>{0x80000000080001, 0x80000000130001, 0x7fffffffe90001, 0x80000000190001,
                                    0x800000001d0001, 0x7fffffffbf0001, 0x7fffffffbd0001, 0x80000000440001,
                                    0x7fffffffba0001, 0x80000000490001, 0x80000000500001, 0x7fffffffaa0001,
                                    0x7fffffffa50001, 0x800000005e0001, 0x7fffffff9f0001});
}

TEST_CASE("a slot is the value at its root of unity") {
  test::Random random(1);
  const ckks::Values values = draw_values(random);
  constexpr ckks::Fixed kSmall = ckks::Fixed{1} << (ckks::kFactorBits - 8);
  ckks::Embedding::Line coefficients(kSlots);
  for (std::size_t k = 0; k < kSlots; ++k)
    coefficients[k] = {ckks::times(values[k], kSmall), ckks::times(values[kSlots - 1 - k], kSmall)};
  const ckks::Embedding::Line slots = ckks::Embedding(kDimension).to_slots(coefficients);
  for (std::size_t slot = 0, exponent = 1; slot < kSlots;
       ++slot, exponent = exponent * 5 % (2 * kDimension)) {
    std::complex<double> sum;
    for (std::size_t k = 0; k < kDimension; ++k)
      sum += ckks::to_double(k < kSlots ? coefficients[k].real : coefficients[k - kSlots].imaginary) *
             std::polar(1.0,
                        std::numbers::pi * static_cast<double>(k * exponent % (2 * kDimension)) / kDimension);
    CHECK(std::abs(sum - std::complex(ckks::to_double(slots[slot].real),
                                      ckks::to_double(slots[slot].imaginary))) < 1e-12);
  }
}

TEST_CASE("encoding is exact to over 100 bits, under a modulus of 1,200") {
  test::Random random(2);
  const rns::Arithmetic arithmetic(kernels::default_backend(), kDimension);
  const ckks::Encoder encoder(arithmetic);
  const ckks::Values values = draw_values(random);
  const mpq_class scale = -(mpq_class(1) << 121) / 3;
  rns::Poly plaintext = arithmetic.zero(rns::largest_primes(24, 2 * kDimension));
  encoder.add(plaintext, values, scale);
  const ckks::Embedding::Line slots = encoder.decode(plaintext, scale);
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    CHECK(std::abs(ckks::to_double(slots[slot].real - values[slot])) < 0x1p-108);
    CHECK(std::abs(ckks::to_double(slots[slot].imaginary)) < 0x1p-108);
  }
}

TEST_CASE("products, rotations, conjugation and packed means are within their bounds", "[long]") {
  const int bits = GENERATE(45, 61);
  const ckks::Context context = setting_for(bits);
  const double sigma = context.crypto().sigma;
  const ring::PowerOfTwoRing ring(
      kDimension, bits > 50 ? kernels::wide_backend(kernels::default_backend()) : kernels::default_backend());
  const rns::SmallPoly secret = rlwe::draw_secret(ring, {}, sigma);
  const rns::Basis key_basis = context.basis(4).followed_by(context.special());
  const rlwe::SecretKey key(ring, secret, key_basis, sigma);
  const rlwe::EvaluationKey product_key = rlwe::make_evaluation_key(key, context.rows(4));
  const rlwe::PublicKey encryptor(ring, product_key.public_key, key_basis.prefix(5), context.basis(4), {},
                                  sigma);
  const ckks::Encoder encoder(ring.arithmetic());
  const ckks::Evaluator evaluator(ring, context);
  const ckks::NoiseModel model(context);
  const mpq_class scale = context.usual_scale();

  test::Random random(bits);
  const auto encrypt = [&](Slots& slots) {
    const ckks::Values values = draw_values(random);
    for (const ckks::Fixed value : values) slots.emplace_back(ckks::to_double(value));
    Ciphertext fresh = encryptor.encrypt_zero();
    encoder.add(fresh.parts[0], values, scale);
    return fresh;
  };
  const auto check = [&](const Ciphertext& value, const mpq_class& own_scale, double noise, auto expected) {
    const ckks::Embedding::Line slots = encoder.decode(*key.phase(value), own_scale);
    double largest = 0;
    for (std::size_t j = 0; j < kSlots; ++j)
      largest = std::max(largest, std::abs(std::complex(ckks::to_double(slots[j].real),
                                                        ckks::to_double(slots[j].imaginary)) -
                                           expected(j)));
    CHECK(largest <= noise / own_scale.get_d() + 1e-15);
  };
  const auto rotator = [&](std::size_t stage, const ckks::KeySwitch& method) {
    const std::size_t exponent = context.rotations()[stage];
    return rlwe::Rotator(ring, exponent,
                         rlwe::make_rotation_key(ring, secret, sigma, exponent, key_basis, context.rows(4)),
                         context.gadget(method));
  };
  const double fresh = model.fresh_from_public_key();
  Slots a;
  Slots b;
  const Ciphertext x = encrypt(a);
  const Ciphertext y = encrypt(b);

  for (const ckks::KeySwitch& method : {ckks::KeySwitch{4, 1, 2}, {4, 2, 3}, {3, 1, 1}}) {
    const mpz_class prime = context.basis(4)[method.level - 1].value;
    const ckks::Factor left = evaluator.prepare(x, method.level);
    const ckks::Factor right = evaluator.prepare(y, method.level);
    const rlwe::KeySwitcher switcher = evaluator.prepare_key(product_key.relinearisation, method);
    check(evaluator.evaluate({method.level, {{&x, context.usual_scale()}}, {{&left, &right}}, -2}, &switcher,
                             method.level - 1),
          scale * scale / prime,
          5.1 * fresh + model.rounding() + 2 * model.key_switching(method) / prime.get_d(),
          [&](std::size_t j) { return a[j] - 2.0 * a[j] * b[j]; });
  }

  const ckks::KeySwitch method{4, 1, 3};
  const double moved = fresh + model.rounding() + model.key_switching(method);
  check(rotator(3, method).apply(x), scale, moved, [&](std::size_t j) { return a[(j + 4) % kSlots]; });
  // X^(n / 2) is i in every slot.
  rns::SmallPoly unit(kDimension);
  unit[kSlots] = 1;
  Ciphertext turned;
  for (const rlwe::Operand& part : evaluator.prepare(x, 4).parts)
    turned.parts.push_back(ring.multiply(part, ring.to_operand(unit, context.basis(4)), context.basis(4)));
  check(rotator(0, method).apply(turned), scale, moved,
        [&](std::size_t j) { return a[j] * std::complex(0.0, -1.0); });

  for (const std::size_t count : {1, 2, 5, 19}) {
    std::vector<Slots> columns(count);
    std::vector<Ciphertext> values(count);
    std::ranges::transform(columns, values.begin(), encrypt);
    values =
        evaluator.average_slots(std::move(values), [&](std::size_t stage) { return rotator(stage, method); });
    for (std::size_t index = 0; index < count; ++index) {
      const std::complex mean = std::reduce(columns[index].begin(), columns[index].end()) / double{kSlots};
      check(values.at(index), scale, moved * model.averaging_gain(), [mean](std::size_t) { return mean; });
    }
  }
}

TEST_CASE("flooding adds Gaussian noise of the deviation asked for, and hides a value's last bits",
          "[long]") {
  const test::SecretSource source(1);
  const double deviation = GENERATE(0x1p-70, 1e-7, 0.37, 0.39, 1000.0, 1e44);
  CAPTURE(deviation);
  ckks::Values values(8192, 0 - ckks::kOne / 4);
  const int shift = ckks::flood(values, deviation);
  std::vector<double> noise;
  for (const ckks::Fixed value : values)
    noise.push_back((shift == 0 ? ckks::to_double(value + ckks::kOne / 4)
                                : std::ldexp(ckks::to_double(value), shift) + 0.25) /
                    deviation);
  test::check_normal(noise);
  test::check_uniform(values.size(), 64, [&](std::size_t i) { return values[i] % 64; });
}
