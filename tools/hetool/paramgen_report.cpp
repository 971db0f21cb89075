#include "paramgen_report.h"

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/parallel.h"
#include "drivers/exact/search/refusal.h"
#include "drivers/exact/search/search.h"
#include "format/parameter_checksums.h"
#include "params/rings.h"
#include "report.h"
#include "runtime/speed.h"

namespace hetool::cli {
namespace {

io::Json describe_sizes(const Parameters& parameters) {
  io::Header one_column{
      .kind = io::FileKind::table, .parameters = parameters, .row_layout = {{1}, parameters.slots()}};
  one_column.columns.push_back(runtime::describe_fresh_column({"x", {}}, {}, false, parameters));
  return {{"public_key", io::container_bytes({io::FileKind::public_key, parameters})},
          {"eval_key", io::container_bytes({io::FileKind::eval_key, parameters})},
          {"ciphertext", io::container_bytes(one_column)}};
}

io::Json describe_expected(const plan::Choice& choice, double load_seconds) {
  std::size_t memory_bytes = 0;
  for (const plan::Forecast& forecast : choice.forecasts)
    memory_bytes = std::max(memory_bytes, forecast.memory_bytes);
  return {
      {"eval_seconds",
       std::ceil(1000 * runtime::expected_seconds(choice, kernels::default_backend(), load_seconds)) / 1000},
      {"threads", current_threads()},
      {"memory_bytes", memory_bytes}};
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_plaintext(const std::vector<Word>& moduli) {
  if (moduli.empty()) return "reals";
  if (moduli.size() == 1) return std::to_string(moduli[0]);
  return fmt::format("{} x {} bits", moduli.size(), std::bit_width(moduli.back()));
}

std::string describe_scheme(const Parameters& parameters) {
  const ParameterSpec& spec = parameters.spec();
  std::string text = spec.scheme();
  if (exact::is_fv(spec.variant) && spec.variant != exact::Variant::hps)
    text += fmt::format(", with the {} multiplier", exact::name_of(spec.variant));
  if (spec.digits > 1) text += fmt::format(" on {} digits", spec.digits);
  if (spec.padded) text += fmt::format(", with the {} reduction", name_of(*spec.padded));
  if (spec.word_bits > 0) text += fmt::format(", with words of {} bits", spec.word_bits);
  if (!spec.transcipher.empty()) text += fmt::format(", behind {}", spec.transcipher);
  return text;
}

std::string describe_outcome(const plan::Choice& choice, const plan::Choice& winner) {
  if (&choice == &winner) return "chosen";
  const double ratio = choice.cost() / winner.cost();
  return ratio < plan::kWorthwhileSpeedUp ? "within 2% of the chosen one"
                                          : fmt::format("takes {:.2f} times as long", ratio);
}

}  // namespace

io::Json describe_choice(const plan::Choice& choice, double load_seconds) {
  io::Json file = io::parameters_to_json(choice.parameters);
  file["spare_depth"] = plan::spare_depth(choice);
  file["security"] = describe_security(choice.parameters);
  file["sizes"] = describe_sizes(choice.parameters);
  file["expected"] = describe_expected(choice, load_seconds);
  file["checksums"] = io::checksums_of(choice.parameters);
  return file;
}

void summarise(const plan::Choice& choice, const plan::Request& request, const io::Json& file) {
  const Parameters& parameters = choice.parameters;
  const ParameterSpec& spec = parameters.spec();
  const double modern_bits = file["security"]["modern_bits"];
  const io::Json& sizes = file["sizes"];
  const io::Json& expected = file["expected"];
  spdlog::info("scheme    {}", describe_scheme(parameters));
  spdlog::info("ring      dimension {}, with a modulus of {:.0f} bits in {} and {} special",
               parameters.shape().dimension, std::ceil(parameters.log2_key_modulus()),
               counted(spec.moduli.size(), "prime"), spec.special_moduli.size());
  spdlog::info("security  {:.1f} bits by the modern model, {:.1f} by BKZ 2.0", modern_bits,
               file["security"]["bkz2_bits"].get<double>());
  spdlog::info("slots     {} in a batch, {}", counted(parameters.slots(), "row"),
               spec.reals ? fmt::format("as reals with a scale of 2^{}", spec.reals->scale_bits)
                          : fmt::format("modulo {}", fmt::join(spec.plain_moduli, " x ")));
  spdlog::info("depth     {}, and {} to spare", spec.depth, file["spare_depth"].get<std::size_t>());
  spdlog::info("sizes     public.key {}, eval.key {}, and {} a batch for each {}",
               format_bytes(sizes["public_key"]), format_bytes(sizes["eval_key"]),
               format_bytes(sizes["ciphertext"]), parameters.is_bit_sliced() ? "bit of a column" : "column");
  if (!spec.bit_columns.empty())
    spdlog::info("bits      compared, and so that size for each bit: {}", fmt::join(spec.bit_columns, ", "));
  const double seconds = expected["eval_seconds"];
  spdlog::info(
      "eval      about {:.{}f} s {}{} on {} here, in {} of memory", seconds, seconds < 1 ? 3 : 1,
      request.rows ? "for " + counted(*request.rows, "row") : "a batch",
      spec.circuits.empty() ? (request.rows ? " and " : " for ") + counted(spec.depth, "product") : "",
      counted(expected["threads"], "thread"), format_bytes(expected["memory_bytes"]));
  if (!spec.reals && choice.budget_bits < exact::kMinBudgetBits)
    spdlog::warn("the bound on noise does not cover this work on this preset, so eval needs --unchecked");
  if (spec.reals && !spec.reals->precision.for_sharing && !spec.no_sharing)
    spdlog::warn("this preset has no room set aside for sharing, so decrypt may need --no-sharing");
  if (parameters.is_ntru())
    spdlog::warn("{}; keygen needs --allow-weak", describe_ntru_break(parameters));
  else if (modern_bits < security::kRequiredBits)
    spdlog::warn(
        "these parameters have {:.1f} bits of security by the modern model, so keygen needs --allow-weak",
        modern_bits);
}

void explain_trials(const std::vector<plan::Trial>& trials, const plan::Request& request) {
  constexpr const char* kRow = "{:>9}  {:>6}  {:>15}  {:>5}  {:>7}  {:>8}  {:>7}  {:<6}  {}\n";
  std::string text = fmt::format("Sets tried for {} bits of security, by {}:\n", request.security_bits,
                                 request.model.description());
  text += fmt::format(kRow, "dimension", "slots", "plaintext", "depth", "primes", "key rows", "log2 qp",
                      "scheme", "outcome");
  const std::optional<std::size_t> fastest = plan::find_fastest(trials);
  for (const plan::Trial& trial : trials) {
    const auto add_row = [&](const std::string& primes, const std::string& rows, const std::string& bits,
                             const std::string& outcome) {
      text += fmt::format(kRow, trial.shape.dimension, trial.slots, describe_plaintext(trial.plain_moduli),
                          trial.depth, primes, rows, bits,
                          request.is_real() ? "ckks" : exact::scheme_name(trial.variant), outcome);
    };
    if (!trial.choice) {
      add_row(trial.special_primes > 1 ? fmt::format("+ {}", trial.special_primes) : "", "", "",
              plan::describe_failure(trial, request));
      continue;
    }
    const KeyLayout& keys = trial.choice->parameters.keys();
    add_row(fmt::format("{} + {}", keys.chain.size(), trial.special_primes),
            std::to_string(keys.product_rows.size()), fmt::format("{:.1f}", trial.needed_bits),
            describe_outcome(*trial.choice, trials[fastest.value()].choice.value()));
  }
  std::fputs(text.c_str(), stderr);
}

}  // namespace hetool::cli
