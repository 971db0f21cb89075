#include "bench/ckks.h"

#include <cmath>

#include "ring/catalogue.h"
#include "rlwe/secret_spectrum.h"
#include "rns/primes.h"
#include "runtime/speed.h"
#include "schemes/ckks/encoder.h"
#include "schemes/ckks/evaluator.h"
#include "schemes/ckks/noise_model.h"

namespace hetool::runtime::bench {
namespace {

using ckks::Ciphertext;

constexpr int kScaleBits = 47;
constexpr double kTolerance = 1e-4;

double value_at(std::size_t slot) { return std::sin(static_cast<double>(slot)) / 2; }

class CkksBenchmark {
 public:
  CkksBenchmark(const Parameters& parameters, const kernels::Backend& backend)
      : parameters_(parameters),
        setting_(parameters.real_setting()),
        ring_(ring::make_ring(parameters.shape(), backend)),
        secret_(rlwe::draw_secret(*ring_, parameters.spec().secret, parameters.spec().sigma)),
        key_(*ring_, secret_, parameters.key_basis(), parameters.spec().sigma),
        evaluation_key_(rlwe::make_evaluation_key(key_, parameters.keys().product_rows)),
        encoder_(ring_->arithmetic()),
        evaluator_(*ring_, setting_) {}

  std::vector<Timing> run() && {
    const KeyLayout& layout = parameters_.keys();
    const mpq_class scale = setting_.usual_scale();
    const std::size_t level = setting_.top_level();
    const std::size_t below = level - setting_.level_primes();
    const mpz_class primes = layout.chain.slice(below, level).product();
    const ckks::NoiseModel model(setting_);

    const rlwe::PublicKey encryptor(*ring_, evaluation_key_.public_key, layout.encryption_basis, layout.chain,
                                    parameters_.spec().secret, parameters_.spec().sigma);
    ckks::Values values(setting_.slots());
    for (std::size_t slot = 0; slot < values.size(); ++slot)
      values[slot] = static_cast<SignedDoubleWord>(std::ldexp(value_at(slot), ckks::kFractionBits));
    const auto encrypt = [&] {
      Ciphertext fresh = encryptor.encrypt_zero();
      encoder_.add(fresh.parts[0], values, scale);
      return fresh;
    };
    const Ciphertext x = encrypt();
    const Ciphertext y = encrypt();
    time("encrypt", encrypt, scale, value_at);
    const Sample decryption = sample_time([&] { check("decrypt", x, scale, value_at); }, kSampleSeconds);
    record("decrypt", decryption);
    time(
        "add",
        [&] {
          return evaluator_.evaluate({level, {{&x}, {&y}}}, nullptr, level);
        },
        scale, [](std::size_t slot) { return 2 * value_at(slot); });
    time(
        "multiply_constant",
        [&] {
          return evaluator_.evaluate({level, {{&x, primes / 3}}}, nullptr, below);
        },
        scale, [](std::size_t slot) { return value_at(slot) / 3; });

    const rlwe::KeySwitcher product_key = evaluator_.prepare_key(
        evaluation_key_.relinearisation, model.choose_switch(level, model.rounding() * primes.get_d() / 8));
    const auto multiply = [&] {
      const ckks::Factor left = evaluator_.prepare(x, level);
      const ckks::Factor right = evaluator_.prepare(y, level);
      return evaluator_.evaluate({.level = level, .products = {{&left, &right}}}, &product_key, below);
    };
    time("multiply_relin", multiply, scale * scale / primes,
         [](std::size_t slot) { return value_at(slot) * value_at(slot); });

    for (const std::size_t shift : {1, 0}) {
      const std::size_t exponent = layout.rotations.at(shift);
      const rlwe::Rotator rotator(*ring_, exponent,
                                  rlwe::make_rotation_key(*ring_, secret_, parameters_.spec().sigma, exponent,
                                                          layout.rotation_basis, layout.rotation_rows),
                                  setting_.gadget(model.choose_switch(level, model.rounding())));
      time(
          shift == 1 ? "rotate" : "conjugate", [&] { return rotator.apply(x); }, scale,
          [&](std::size_t slot) { return value_at((slot + shift) % values.size()); });
    }
    return std::move(timings_);
  }

 private:
  using Expected = std::function<double(std::size_t)>;

  void check(const std::string& name, const Ciphertext& result, const mpq_class& scale,
             const Expected& expected) const {
    const ckks::Embedding::Line slots = encoder_.decode(*key_.phase(result), scale);
    for (std::size_t slot = 0; slot < slots.size(); ++slot)
      if (std::abs(ckks::to_double(slots[slot].real) - expected(slot)) > kTolerance)
        throw Error(ExitCode::wrong_result, "bench: " + name + " gave a wrong result");
  }

  void time(const std::string& name, const std::function<Ciphertext()>& operation, const mpq_class& scale,
            const Expected& expected) {
    Ciphertext result;
    const Sample sample = sample_time([&] { result = operation(); }, kSampleSeconds);
    check(name, result, scale, expected);
    record(name, sample);
  }

  void record(const std::string& name, const Sample& sample) {
    timings_.push_back(
        {name, sample, setting_.dimension(), parameters_.log2_key_modulus(), &ring_->arithmetic().backend()});
  }

  const Parameters& parameters_;
  const ckks::Setting& setting_;
  std::unique_ptr<ring::Ring> ring_;
  rns::SmallPoly secret_;
  rlwe::SecretKey key_;
  rlwe::EvaluationKey evaluation_key_;
  ckks::Encoder encoder_;
  ckks::Evaluator evaluator_;
  std::vector<Timing> timings_;
};

}  // namespace

Parameters ckks_parameters(std::size_t dimension, std::size_t primes, std::size_t special_primes) {
  if (ring::find_ring(2 * dimension, 0) == nullptr)
    throw Error(ExitCode::bad_input, "--ring-dim: there is no ring for " + std::to_string(dimension),
                describe_rings(0));
  const rns::Basis full = rns::largest_primes(1 + special_primes, 2 * dimension);
  std::vector<Word> chain = rns::primes_near(Word{1} << kScaleBits, 2 * dimension, primes - 1, ~Word{0});
  chain.insert(chain.begin(), full[0].value);
  return {{.reals = RealSpec{.scale_bits = kScaleBits, .product_key = true},
           .cyclotomic_index = 2 * dimension,
           .plain_moduli = {},
           .moduli = chain,
           .special_moduli = full.slice(1, special_primes).values(),
           .key_row_primes = special_primes,
           .rotation_primes = primes,
           .depth = primes - 1},
          "bench"};
}

std::vector<Timing> time_ckks(const Parameters& parameters, const kernels::Backend& backend) {
  return CkksBenchmark(parameters, backend).run();
}

}  // namespace hetool::runtime::bench
