#include "rns/conversion_tables.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "rns/fastest_columns.h"

namespace hetool::rns {
namespace {

void run_in_parts(void (*kernel)(const kernels::Conversion&, std::size_t, std::size_t),
                  const kernels::Conversion& job, std::size_t length) {
  constexpr std::size_t kTaskWords = 64 * kernels::kBlockWords;
  parallel_for(divide_rounding_up(length, kTaskWords), [&](std::size_t task) {
    kernel(job, task * kTaskWords, std::min(length, (task + 1) * kTaskWords));
  });
}

}  // namespace

BaseConverter::Tables::Tables(const kernels::Backend& backend, Basis from, const Basis& sources,
                              const Basis& to, const mpz_class& factor, bool divide, Remainder remainder,
                              std::size_t columns)
    : backend_(&backend),
      from_(std::move(from)),
      divide_(divide),
      hierarchy_(backend, sources,
                 columns == kFastest ? fastest_columns(backend, sources, to.size()) : columns) {
  ensure(sources.size() <= kernels::kMaxConversionSources, "a conversion's sources fit the kernel");
  const mpz_class product = sources.product();
  for (const Modulus& prime : sources) {
    ensure(prime.bits() >= kernels::kMinPrimeBits, "a conversion's sources are large enough");
    const Word scale =
        prime.multiply(residue(factor, prime), prime.inverse(residue(product / prime.value, prime)));
    const auto shift = static_cast<Word>(std::max(0, prime.bits() - kernels::kFractionInputBits));
    const auto weight = static_cast<Word>((DoubleWord{1} << (kernels::kFractionBits + shift)) / prime.value);
    sources_.push_back(
        {prime, backend.factor(prime, scale), shift, remainder == Remainder::centred ? weight : 0});
  }

  std::vector<mpz_class> cofactors = hierarchy_.row_cofactors(sources);
  cofactors.emplace_back(-product);
  weights_.reserve(to.size() * cofactors.size());
  for (const Modulus& prime : to) {
    const Word inverse = divide ? prime.inverse(residue(product, prime)) : 0;
    const Word multiplier = divide ? prime.negate(inverse) : 1;
    const std::size_t row = weights_.size();
    for (const mpz_class& cofactor : cofactors)
      weights_.push_back(backend.weight(prime, prime.multiply(residue(cofactor, prime), multiplier)));
    DoubleWord weight_products = 0;
    for (std::size_t j = row; j + 1 < weights_.size(); j += 2)
      weight_products += DoubleWord{weights_[j]} * weights_[j + 1];
    const Word own_scale = prime.multiply(residue(factor, prime), inverse);
    targets_.push_back({prime, &weights_[row], backend.factor(prime, own_scale),
                        backend.weight(prime, own_scale), weight_products});
  }
}

void BaseConverter::Tables::convert(std::span<const Word* const> in, std::span<Word* const> out,
                                    std::size_t length, std::span<const Word* const> addends,
                                    std::span<Word* const> sums) const {
  ensure(addends.empty() || addends.size() == sources_.size(), "only sources have addends");
  ensure(in.size() == from_.size() && out.size() == targets_.size(),
         "a conversion gets a limb for each prime");
  std::vector<const Word*> source_limbs;
  source_limbs.reserve(sources_.size());
  for (const kernels::ConversionSource& source : sources_)
    source_limbs.push_back(in[from_.position(source.modulus)]);
  // Modulo a prime that is new, the factor is zero, so x is not needed there.
  std::vector<const Word*> own_limbs;
  own_limbs.reserve(targets_.size());
  for (const kernels::ConversionTarget& target : targets_)
    own_limbs.push_back(divide_ && from_.contains(target.modulus) ? in[from_.position(target.modulus)]
                                                                  : nullptr);

  run_in_parts(backend_->convert,
               {sources_, targets_, source_limbs, own_limbs, out, hierarchy_.rows(), hierarchy_.long_sums(),
                addends, sums},
               length);
}

void BaseConverter::Tables::split(std::span<const Word* const> in, std::span<Word* const> out,
                                  std::size_t length) const {
  ensure(in.size() == sources_.size() && out.size() == in.size() + 1, "a split has a limb for each digit");
  run_in_parts(backend_->split, {.sources = sources_, .in = in, .out = out}, length);
}

std::size_t BaseConverter::Tables::bytes() const {
  return std::span(sources_).size_bytes() + std::span(targets_).size_bytes() +
         std::span(weights_).size_bytes() + hierarchy_.bytes();
}

std::size_t BaseConverter::Tables::constant_bits() const {
  std::size_t bits = hierarchy_.cofactor_bits();
  for (const kernels::ConversionSource& source : sources_) bits += source.modulus.bits();
  for (const kernels::ConversionTarget& target : targets_)
    bits += (weights_.size() / targets_.size() - 1) * target.modulus.bits();
  return bits;
}

}  // namespace hetool::rns
