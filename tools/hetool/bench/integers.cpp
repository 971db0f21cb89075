#include "bench/integers.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <map>
#include <variant>

#include "drivers/exact/schedule/planner.h"
#include "drivers/exact/search/workloads.h"
#include "params/rings.h"
#include "ring/catalogue.h"
#include "rns/primes.h"
#include "runtime/speed.h"
#include "schemes/exact/decryption.h"
#include "schemes/exact/levels.h"
#include "schemes/exact/methods.h"
#include "schemes/exact/parameters.h"
#include "schemes/exact/variants.h"
#include "schemes/registry.h"

namespace hetool::bench {
namespace {

using exact::Ciphertext;
using exact::Side;
using Values = ring::Slots::Values;

/// As the planner's narrowest.
constexpr double kMarginBits = 3;
/// Less than any sample takes, so the work is done once.
constexpr double kOnce = 1e-9;

class IntegerBenchmark {
 public:
  IntegerBenchmark(const Parameters& parameters, const kernels::Backend& backend)
      : parameters_(parameters),
        context_(exact::context_of(parameters)),
        model_(context_),
        t_(context_.largest_plain_modulus()),
        ring_(ring::make_ring(parameters.shape(), backend)),
        cipher_(exact::make_cipher(*ring_, context_)),
        keygen_(runtime::sample_time([this] { keys_ = cipher_->make_keys(); }, kOnce)),
        encryptor_(cipher_->public_encryptor(keys_.evaluation.public_key)),
        decryptor_(*cipher_, keys_.secret),
        evaluator_(exact::make_evaluator({ring_.get(), &context_, &keys_.evaluation, t_})),
        slots_(exact::make_slots(context_, t_, backend)),
        values_(parameters.slots()) {
    if (!context_.can_multiply())
      throw Error(ExitCode::bad_input, "bench: these parameters have no key for products");
    for (std::size_t slot = 0; slot < values_.size(); ++slot) values_[slot] = (1 + slot * slot / 3) % t_;
  }

  std::vector<Timing> operations() && {
    record("keygen", keygen_);
    const rns::SmallPoly plaintext = slots_->encode(values_);
    const Ciphertext x = encrypt(plaintext);
    const Ciphertext y = encrypt(plaintext);
    time(
        "encrypt", [&] { return encrypt(plaintext); }, values_);
    rns::SmallPoly decrypted;
    record("decrypt", runtime::sample_time([&] { decrypted = decryptor_.plaintext(t_, x); }, kSampleSeconds));
    require("decrypt", holds(decrypted, values_));
    ring::Slots::Decoded decoded;
    record(
        "decrypt_decode",
        runtime::sample_time([&] { decoded = slots_->decode(decryptor_.plaintext(t_, x)); }, kSampleSeconds));
    require("decrypt_decode", decoded.valid && decoded.values == values_);
    time(
        "add",
        [&] {
          return evaluator_->sum({{&x}, {&y}}, nullptr, context_.top_level());
        },
        mapped(values_, [](DoubleWord value) { return 2 * value; }));

    const exact::Noise fresh = model_.fresh_from_public_key().noise;
    const double result_bits = model_.rules().least_tensor(model_, fresh, fresh).size_bits();
    const exact::ProductMethod method =
        model_.rules().choose(model_, {fresh.size_bits() - kMarginBits, result_bits - kMarginBits,
                                       context_.top_level(), fresh.size_bits()});
    prepare(method);
    time(
        "multiply_relin", [&] { return multiply(x, y, method); }, squared(values_));
    timings_.back().figures["primes"] = static_cast<double>(method.result_level);
    if (context_.can_sum_slots()) time_rotation(x, plaintext, result_bits);
    return std::move(timings_);
  }

  std::vector<Timing> squarings() && {
    exact::Estimate estimate = model_.fresh_from_public_key();
    const auto too_deep = static_cast<std::size_t>(context_.bits(context_.top_level()) / kLeastProductBits);
    const exact::Schedule schedule =
        exact::make_schedule(exact::squarings(too_deep), {estimate}, model_, {}, true);

    Ciphertext value;
    runtime::Sample sample = runtime::sample_time([&] { value = encrypt(slots_->encode(values_)); }, kOnce);
    for (const exact::Step& step : schedule.steps) {
      const auto* product = std::get_if<exact::op::Multiply>(&step.operation);
      if (product == nullptr) continue;
      const exact::Decryption decryption = decryptor_.decrypt(t_, value);
      if (!holds(decryption.plaintext, values_)) break;
      record("squaring", sample,
             {{"depth", timings_.size()},
              {"budget_bits", decryption.budget_bits},
              {"predicted_budget_bits", std::max(0.0, model_.visible_budget_bits(estimate.noise))}});

      const exact::ProductMethod& method = product->method;
      prepare(method);
      sample = runtime::sample_time([&] { value = multiply(value, value, method); }, kOnce);
      values_ = squared(values_);
      const exact::Estimate left = model_.lift(estimate, Side::left, method.tensor);
      const exact::Estimate right = model_.lift(estimate, Side::right, method.tensor);
      estimate = model_.multiply({&left, &right}, method);
    }
    return std::move(timings_);
  }

 private:
  /// No product takes less, on any ring that is worth timing.
  static constexpr double kLeastProductBits = 6;

  [[nodiscard]] Ciphertext encrypt(const rns::SmallPoly& plaintext) const {
    Ciphertext fresh = encryptor_->encrypt_zero();
    cipher_->add_plaintext(t_, fresh, plaintext);
    return fresh;
  }

  void prepare(const exact::ProductMethod& method) {
    if (prepared_for_ != method.relinearisation) {
      key_.reset();
      key_.emplace(evaluator_->prepare_key(prepared_for_.emplace(method.relinearisation)));
    }
    if (!model_.rules().masks()) return;
    for (std::optional<Ciphertext>& mask : masks_) {
      Word nonce = 0;
      std::memcpy(&nonce, public_seed().data(), sizeof nonce);
      mask = evaluator_->mask(method.tensor.level, nonce);
    }
  }

  [[nodiscard]] Ciphertext multiply(const Ciphertext& x, const Ciphertext& y,
                                    const exact::ProductMethod& method) const {
    const exact::Lifted left =
        evaluator_->lift(x, masks_[0] ? &*masks_[0] : nullptr, Side::left, method.tensor);
    const exact::Lifted right =
        evaluator_->lift(y, masks_[1] ? &*masks_[1] : nullptr, Side::right, method.tensor);
    return evaluator_->multiply({{&left, &right}}, key_.value(), method, {});
  }

  void time_rotation(const Ciphertext& x, const rns::SmallPoly& plaintext, double allowance) {
    const ring::Rotation& rotation = context_.rotations().at(0);
    const KeyLayout& layout = parameters_.keys();
    const exact::KeySwitch method = exact::choose_rotation(model_, allowance);
    const exact::Rotator rotator = evaluator_->prepare_rotation(
        rotation,
        rlwe::make_rotation_key(*ring_, keys_.secret, context_.sigma(), rotation.exponent,
                                layout.rotation_basis, layout.rotation_rows),
        method);
    const Ciphertext lowered = evaluator_->sum({{&x}}, nullptr, method.level);

    // In the clear, modulo a prime that leaves the signs readable.
    const rns::Basis prime = context_.basis(1);
    const rns::Poly clear = ring_->arithmetic().residues(plaintext, prime);
    const rns::Poly moved = ring::Automorphism(context_.shape(), rotation.exponent).apply(clear);
    rns::SmallPoly image;
    for (const Word residue : moved.limb(prime[0]))
      image.push_back(static_cast<std::int64_t>(residue < t_ ? residue : t_ - prime[0].negate(residue)));
    time(
        "rotate", [&] { return rotator.step.apply(lowered); }, slots_->decode(image).values);
    timings_.back().figures["primes"] = static_cast<double>(method.level);
  }

  [[nodiscard]] Values mapped(Values values, DoubleWord (*function)(DoubleWord)) const {
    for (Word& value : values) value = static_cast<Word>(function(value) % t_);
    return values;
  }
  [[nodiscard]] Values squared(const Values& values) const {
    return mapped(values, [](DoubleWord value) { return value * value; });
  }

  [[nodiscard]] bool holds(const rns::SmallPoly& plaintext, const Values& expected) const {
    const ring::Slots::Decoded decoded = slots_->decode(plaintext);
    return decoded.valid && decoded.values == expected;
  }

  static void require(const std::string& name, bool is_right) {
    if (!is_right) throw Error(ExitCode::wrong_result, "bench: " + name + " gave a wrong result");
  }

  void time(const std::string& name, const std::function<Ciphertext()>& operation, const Values& expected) {
    // The first run makes tables, and may be the only one in a sample.
    Ciphertext result = operation();
    record(name, runtime::sample_time([&] { result = operation(); }, kSampleSeconds));
    require(name, holds(decryptor_.plaintext(t_, result), expected));
  }

  void record(const std::string& name, const runtime::Sample& sample,
              std::map<std::string, double> figures = {}) {
    timings_.push_back({name, sample, context_.shape().dimension, parameters_.log2_key_modulus(),
                        &ring_->arithmetic().backend(), std::move(figures)});
  }

  const Parameters& parameters_;
  const exact::Context& context_;
  exact::NoiseModel model_;
  Word t_;
  std::unique_ptr<ring::Ring> ring_;
  std::unique_ptr<exact::Cipher> cipher_;
  exact::Keys keys_;
  runtime::Sample keygen_;
  std::unique_ptr<rlwe::ZeroEncryptor> encryptor_;
  exact::Decryptor decryptor_;
  std::unique_ptr<exact::Evaluator> evaluator_;
  std::unique_ptr<ring::Slots> slots_;
  Values values_;

  std::optional<exact::KeySwitch> prepared_for_;
  std::optional<exact::PreparedKey> key_;
  std::array<std::optional<Ciphertext>, 2> masks_;
  std::vector<Timing> timings_;
};

}  // namespace

Parameters integer_parameters(exact::Variant variant, std::size_t dimension, std::size_t primes,
                              std::size_t special_primes) {
  const ring::RingShape* shape = ring::find_ring(2 * dimension, search::kDefaultPlainModulus);
  if (shape == nullptr)
    throw Error(ExitCode::bad_input, "--ring-dim: there is no ring for " + std::to_string(dimension),
                describe_rings(search::kDefaultPlainModulus));
  const rns::Basis all = rns::largest_primes(primes + special_primes, shape->prime_step);
  CryptoParameters crypto{.cyclotomic_index = shape->index,
                          .plain_moduli = {search::kDefaultPlainModulus},
                          .moduli = all.prefix(primes).values(),
                          .special_moduli = all.slice(primes, special_primes).values(),
                          .depth = 1};
  exact::set_variant(crypto, variant);
  const bool rotates = !exact::problem_with_aggregates(variant, *shape, search::kDefaultPlainModulus);
  return schemes::check(
      {crypto,
       {.product_key = true, .key_row_primes = special_primes, .rotation_primes = rotates ? all.size() : 0}},
      "bench");
}

std::vector<Timing> time_integers(const Parameters& parameters, const kernels::Backend& backend) {
  return IntegerBenchmark(parameters, backend).operations();
}

std::vector<Timing> time_squarings(const Parameters& parameters, const kernels::Backend& backend) {
  return IntegerBenchmark(parameters, backend).squarings();
}

}  // namespace hetool::bench
