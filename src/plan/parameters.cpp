#include "plan/parameters.h"

#include <fmt/format.h>

#include <set>

#include "ring/samplers.h"
#include "rns/primes.h"
#include "security/guidelines.h"

namespace hetool {
namespace {

class Validator {
 public:
  Validator(const ParameterSpec& spec, const std::string& origin) : spec_(spec), origin_(origin) {}

  [[nodiscard]] const ring::FermatLayout* checked_layout() const {
    expect_text("scheme", spec_.scheme, "bfv");
    expect_text("basis", spec_.basis, "normal");
    expect_text("secret", spec_.secret, "ternary");
    if (spec_.plain_moduli != std::vector<Word>{2}) refuse("plain_moduli", "expected [\"2\"]");
    if (!(spec_.sigma >= 1 && spec_.sigma <= ring::kMaxSigma))
      refuse("sigma", fmt::format("expected 1 to {}, found {}", ring::kMaxSigma, spec_.sigma));

    const ring::FermatLayout* layout = ring::find_fermat_layout(spec_.cyclotomic_index);
    if (layout == nullptr)
      refuse("cyclotomic_index", fmt::format("found {}, but {}", spec_.cyclotomic_index, describe_rings()));
    check_primes(layout->shape.prime_step);
    // A product uses up more than a bit.
    if (spec_.depth > spec_.moduli.size() * kernels::kMaxPrimeBits)
      refuse("depth", fmt::format("{} moduli cannot reach {}", spec_.moduli.size(), spec_.depth));
    return layout;
  }

 private:
  [[noreturn]] void refuse(std::string_view key, const std::string& problem) const {
    throw Error(ExitCode::bad_input, fmt::format("{}: \"{}\": {}", origin_, key, problem),
                "hetool paramgen writes valid parameters");
  }

  void expect_text(std::string_view key, const std::string& found, std::string_view expected) const {
    if (found != expected) refuse(key, fmt::format(R"(expected "{}", found "{}")", expected, found));
  }

  void check_primes(Word step) const {
    const std::size_t count = spec_.moduli.size() + spec_.special_moduli.size();
    if (spec_.moduli.empty()) refuse("moduli", "expected at least one prime");
    if (count > kMaxKeyPrimes)
      refuse("moduli",
             fmt::format("expected at most {} primes with the special ones, found {}", kMaxKeyPrimes, count));
    std::set<Word> seen;
    for (const auto* primes : {&spec_.moduli, &spec_.special_moduli})
      for (const Word prime : *primes) {
        const std::string_view key = primes == &spec_.moduli ? "moduli" : "special_moduli";
        if (prime >> kernels::kMaxPrimeBits != 0)
          refuse(key, fmt::format("{} is not below 2^{}", prime, kernels::kMaxPrimeBits));
        if (!rns::is_prime(prime)) refuse(key, fmt::format("{} is not prime", prime));
        if (prime % step != 1)
          refuse(key, fmt::format("{} is not 1 modulo {}, as this ring needs", prime, step));
        if (!seen.insert(prime).second) refuse(key, fmt::format("{} appears twice", prime));
      }
  }

  const ParameterSpec& spec_;
  const std::string& origin_;
};

rns::Basis basis_of(const std::vector<Word>& primes) {
  return rns::Basis(std::vector<rns::Modulus>(primes.begin(), primes.end()));
}

}  // namespace

Parameters::Parameters(ParameterSpec spec, const std::string& origin)
    : spec_(std::move(spec)),
      layout_(Validator(spec_, origin).checked_layout()),
      setting_(layout_->shape, spec_.plain_moduli[0], spec_.sigma, basis_of(spec_.moduli),
               basis_of(spec_.special_moduli)) {}

int Parameters::security_bits() const {
  return security::guaranteed_bits(shape().dimension, log2_key_modulus(), spec_.sigma);
}

std::string describe_rings() {
  std::string text;
  for (const ring::FermatLayout& layout : ring::fermat_layouts())
    text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", layout.shape.index, layout.shape.dimension);
  return "the cyclotomic indices (and ring dimensions) are " + text;
}

}  // namespace hetool
