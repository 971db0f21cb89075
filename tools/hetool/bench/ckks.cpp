#include "bench/ckks.h"

#include <cmath>
#include <functional>

#include "params/rings.h"
#include "ring/catalogue.h"
#include "rlwe/secret_spectrum.h"
#include "rns/primes.h"
#include "runtime/speed.h"
#include "schemes/ckks/encoder.h"
#include "schemes/ckks/evaluator.h"
#include "schemes/ckks/noise_model.h"
#include "schemes/ckks/parameters.h"
#include "schemes/registry.h"

namespace hetool::bench {
namespace {

using ckks::Ciphertext;

constexpr int kScaleBits = 47;
constexpr double kTolerance = 1e-4;

double value_at(std::size_t slot) { return std::sin(static_cast<double>(slot)) / 2; }

class CkksBenchmark {
 public:
  CkksBenchmark(const Parameters& parameters, const kernels::Backend& backend)
      : parameters_(parameters),
        context_(ckks::context_of(parameters)),
        ring_(ring::make_ring(parameters.shape(), backend)),
        secret_(rlwe::draw_secret(*ring_, parameters.crypto().secret, parameters.crypto().sigma)),
        key_(*ring_, secret_, parameters.key_basis(), parameters.crypto().sigma),
        evaluation_key_(rlwe::make_evaluation_key(key_, parameters.keys().product_rows)),
        encoder_(ring_->arithmetic()),
        evaluator_(*ring_, context_) {}

  std::vector<Timing> run() && {
    const KeyLayout& layout = parameters_.keys();
    const mpq_class scale = context_.usual_scale();
    const std::size_t level = context_.top_level();
    const std::size_t below = level - context_.level_primes();
    const mpz_class primes = layout.chain.slice(below, level).product();
    const ckks::NoiseModel model(context_);

    const rlwe::PublicKey encryptor(*ring_, evaluation_key_.public_key, layout.encryption_basis, layout.chain,
                                    parameters_.crypto().secret, parameters_.crypto().sigma);
    ckks::Values values(context_.slots());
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
    const runtime::Sample decryption =
        runtime::sample_time([&] { check("decrypt", x, scale, value_at); }, kSampleSeconds);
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
      const rlwe::Rotator rotator(
          *ring_, exponent,
          rlwe::make_rotation_key(*ring_, secret_, parameters_.crypto().sigma, exponent,
                                  layout.rotation_basis, layout.rotation_rows),
          context_.gadget(model.choose_switch(level, model.rounding())));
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
    const runtime::Sample sample = runtime::sample_time([&] { result = operation(); }, kSampleSeconds);
    check(name, result, scale, expected);
    record(name, sample);
  }

  void record(const std::string& name, const runtime::Sample& sample) {
    timings_.push_back(
        {name, sample, context_.dimension(), parameters_.log2_key_modulus(), &ring_->arithmetic().backend()});
  }

  const Parameters& parameters_;
  const ckks::Context& context_;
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
  return schemes::check({{.scheme = std::string(ckks::kName),
                          .cyclotomic_index = 2 * dimension,
                          .moduli = chain,
                          .special_moduli = full.slice(1, special_primes).values(),
                          .depth = primes - 1,
                          .scale_bits = kScaleBits},
                         {.product_key = true, .key_row_primes = special_primes, .rotation_primes = primes}},
                        "bench");
}

std::vector<Timing> time_ckks(const Parameters& parameters, const kernels::Backend& backend) {
  return CkksBenchmark(parameters, backend).run();
}

}  // namespace hetool::bench
