#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "base/error.h"
#include "base/log.h"
#include "compile/computation.h"
#include "estimate/answer.h"
#include "flags.h"
#include "security/bkz2/noise_bounds.h"
#include "security/bkz2/reduction.h"

namespace hetool::cli {
namespace {

namespace bkz2 = security::bkz2;

constexpr Word kMaxDepth = 10000;
constexpr Word kMaxBlockStep = 50;
/// Twice the largest problem's dimension is the usual best lattice.
constexpr Word kMaxLatticeDimension = 4 * security::kMaxDimension;
/// A simulation may take many seconds here, and its time grows with the dimension's cube.
constexpr Word kMaxSimulatedDimension = 10000;

void require_bkz2(const security::Model& model, std::string_view flag) {
  if (model.kind != security::Model::Kind::bkz2)
    throw Error(ExitCode::bad_input, fmt::format("{}: expected --model bkz2, found {}", flag, model.name()),
                "add --model bkz2: only that model has this quantity");
}

bkz2::EnumerationCost read_enumeration(const std::string& text) {
  if (text == "cn11") return bkz2::EnumerationCost::cn11;
  if (text == "cn13") return bkz2::EnumerationCost::cn13;
  throw Error(ExitCode::bad_input, fmt::format("--enumeration: expected cn11 or cn13, found \"{}\"", text),
              "these are Chen and Nguyen's costs of 2011 and 2013; the model uses cn13");
}

bkz2::Computation read_computation(const Instance& instance, const EstimateArguments& arguments) {
  if (instance.scheme != "bfv" && !instance.is_ntru())
    throw Error(ExitCode::bad_input,
                fmt::format("--scheme: expected bfv, fv or yashe with --depth, found {}", instance.scheme),
                "Lepoint and Naehrig (2014) bound the noise of only those");
  return {.scheme = instance.is_ntru() ? bkz2::Computation::Scheme::yashe : bkz2::Computation::Scheme::fv,
          .dimension = instance.problem.dimension,
          .depth = read_integer("--depth", arguments.depth.value_or(""), 0, kMaxDepth,
                                "count the multiplications on the circuit's longest path"),
          .plain_modulus = read_plain_modulus(arguments),
          .word_bits = read_integer("--word-bits", arguments.word_bits.value_or("32"), 1, bkz2::kMaxWordBits,
                                    "give the logarithm of the base: 32 for 2^32"),
          .sigma = instance.problem.sigma,
          .secret = instance.problem.secret};
}

}  // namespace

Answer answer_least_modulus(const EstimateArguments& arguments, const security::Model& model) {
  require_bkz2(model, "--depth");
  allow_only(arguments, "--depth",
             {"--ring-dim", "--cyclotomic", "--secret", "--sigma", "--scheme", "--model", "--plain-modulus",
              "--word-bits"});
  const Instance instance = read_instance(arguments);
  const bkz2::Computation computation = read_computation(instance, arguments);
  if (!std::has_single_bit(computation.dimension) ||
      !std::has_single_bit(instance.cyclotomic_index.value_or(1)))
    logging::warn(
        "the bound takes products to grow as they do modulo x^n + 1; in this ring they may grow more");
  // Up, so that rounding never promises more.
  const double least = std::ceil(10 * bkz2::min_log2_modulus(computation)) / 10;

  Answer answer;
  answer.add("estimated by", "the worst-case noise bounds of the bkz2 model", {{"model", model.name()}});
  answer.add_instance(instance);
  answer.add("depth", std::to_string(computation.depth), {{"depth", computation.depth}});
  answer.add("plain modulus", std::to_string(computation.plain_modulus),
             {{"plain_modulus", std::to_string(computation.plain_modulus)}});
  answer.add("word bits", std::to_string(computation.word_bits), {{"word_bits", computation.word_bits}});
  answer.add("least log2 q", fmt::format("{:.1f}", least), {{"min_log2_q", least}});
  return answer;
}

Answer answer_root_hermite_factor(const EstimateArguments& arguments, const security::Model& model) {
  require_bkz2(model, "--lattice-dim");
  allow_only(arguments, "--lattice-dim",
             {"--security", "--model", "--enumeration", "--block-step", "--simulate"});
  if (!arguments.security)
    throw Error(ExitCode::bad_input, "--lattice-dim: expected --security as well, found none",
                "add --security 80 for an attacker who visits 2^80 nodes");
  const double bits = read_security(*arguments.security);
  const Word dimension = read_integer(
      "--lattice-dim", arguments.lattice_dimension.value_or(""), security::kMinDimension,
      arguments.simulate ? kMaxSimulatedDimension : kMaxLatticeDimension,
      arguments.simulate ? "for a larger lattice leave out --simulate: the closed form is as good there"
                         : "an attack's lattice has about twice the ring's dimension");
  const std::string enumeration = arguments.enumeration.value_or("cn13");
  const bkz2::ReductionOptions options{
      .cost = read_enumeration(enumeration),
      .block_step = read_integer("--block-step", arguments.block_step.value_or("1"), 1, kMaxBlockStep,
                                 "Lepoint and Naehrig (2014) compare 1 with 10"),
      .method = arguments.simulate ? bkz2::Method::simulator : bkz2::Method::automatic};
  const bkz2::Reduction best = bkz2::best_reduction(dimension, bits, options);
  const double factor = std::exp2(best.log2_root_hermite_factor);

  Answer answer;
  answer.add("estimated by",
             fmt::format("the bkz2 model with {} enumeration costs, {}", enumeration,
                         best.simulated ? "simulated" : "in closed form"),
             {{"model", model.name()}, {"cost_model", enumeration}, {"simulated", best.simulated}});
  answer.add("lattice dimension", std::to_string(dimension), {{"lattice_dimension", dimension}});
  answer.add("attacker's budget", fmt::format("2^{} nodes", bits), {{"target_bits", bits}});
  answer.add("block size",
             best.rounds == 0
                 ? "2: the budget allows only LLL"
                 : fmt::format("{}, the best in steps of {}", best.block_size, options.block_step),
             {{"block_size", best.block_size}, {"block_step", options.block_step}});
  answer.add("rounds", std::to_string(best.rounds), {{"rounds", best.rounds}});
  answer.add("root Hermite factor", fmt::format("{:.6f}", factor), {{"root_hermite_factor", factor}});
  return answer;
}

}  // namespace hetool::cli
