#include "ring/padded/barrett_division.h"

#include <algorithm>
#include <array>

#include "base/error.h"

namespace hetool::ring {
namespace {

constexpr std::size_t kMostDirectTerms = kernels::kBlockWords;

/// The series in 1 / X, modulo X^period - 1. A product with it has the quotient at the front, and what
/// Barrett's method drops at the far end.
std::vector<std::int64_t> mirrored(const std::vector<std::int64_t>& series, std::size_t period) {
  std::vector<std::int64_t> terms(period);
  for (std::size_t i = 0; i < series.size(); ++i) terms[(period - i) & (period - 1)] = series[i];
  return terms;
}

}  // namespace

BarrettDivision::BarrettDivision(const PaddedTransform& transform, const CyclotomicPolynomial& phi,
                                 std::size_t excess)
    : transform_(&transform),
      dimension_(phi.degree()),
      excess_(excess),
      phi_weights_(transform.negacyclic().weights_of(phi.coefficients())) {
  ensure(excess > 0 && excess < dimension_,
         "a dividend is longer than the ring, and no longer than a product");
  const kernels::Modulus& prime = transform.prime();
  const std::vector<std::int64_t> reciprocal = phi.reciprocal(excess);
  const std::size_t length = PaddedTransform::half_length(2 * excess - 1);
  if (excess <= kMostDirectTerms) {
    for (const std::int64_t term : reciprocal)
      term_weights_.push_back(transform.backend().weight(prime, public_residue(term, prime)));
  } else if (length <= transform.half()) {
    short_ntt_.emplace(WrappedNtt::Wrap::negacyclic, length, prime, transform.backend());
    negacyclic_weights_ = short_ntt_->weights_of(mirrored(reciprocal, 2 * length));
  } else {
    const std::vector<std::int64_t> terms = mirrored(reciprocal, length);
    cyclic_weights_ = transform.cyclic().weights_of(terms);
    negacyclic_weights_ = transform.negacyclic().weights_of(terms);
  }
}

void BarrettDivision::divide_directly(std::span<Word> work) const {
  const std::span<Word> top = work.last(2 * kMostDirectTerms);
  copy_padded(work.subspan(dimension_, excess_), top);
  std::array<kernels::WeightedArray, kMostDirectTerms> terms{};
  for (std::size_t i = 0; i < excess_; ++i) terms[i] = {&top[i], term_weights_[i]};
  transform_->backend().combine(transform_->prime(), std::span(terms).first(excess_), 0,
                                work.first(kMostDirectTerms));
}

void BarrettDivision::divide_by_short_transform(std::span<Word> work) const {
  const std::span<Word> quotient = work.first(short_ntt_->length());
  copy_padded(work.subspan(dimension_, excess_), quotient);
  short_ntt_->forward(quotient);
  transform_->backend().weigh(transform_->prime(), negacyclic_weights_.words().data(), nullptr, quotient);
  short_ntt_->inverse(quotient);
}

void BarrettDivision::divide_by_full_transform(std::span<Word> work) const {
  const std::span<Word> low = work.first(transform_->half());
  const std::span<Word> high = work.last(transform_->half());
  const auto multiply = [this](const WrappedNtt& ntt, const Buffer& weights, std::span<Word> values) {
    ntt.forward(values);
    transform_->backend().weigh(transform_->prime(), weights.words().data(), nullptr, values);
    ntt.inverse_and_halve(values);
  };
  copy_padded(work.subspan(dimension_, excess_), low);
  // When the dimension fills a half, the top terms already start the other.
  if (dimension_ == high.size())
    std::ranges::fill(high.subspan(excess_), 0);
  else
    std::ranges::copy(low, high.begin());
  multiply(transform_->negacyclic(), negacyclic_weights_, high);
  multiply(transform_->cyclic(), cyclic_weights_, low);
  transform_->backend().add_two(transform_->prime(), low.data(), high.data(), low.first(excess_));
}

void BarrettDivision::remainder(std::span<Word> work, std::span<Word> out) const {
  const kernels::Backend& backend = transform_->backend();
  const kernels::Modulus& prime = transform_->prime();
  const std::size_t half = transform_->half();

  // The remainder has at most N / 2 terms, so all of this may be done modulo X^(N / 2) + 1.
  const std::size_t wrapped = std::max(dimension_ + excess_, half) - half;
  backend.subtract(prime, work.data(), &work[half], out.first(wrapped));
  std::ranges::copy(work.subspan(wrapped, dimension_ - wrapped), out.subspan(wrapped).begin());

  if (!term_weights_.empty())
    divide_directly(work);
  else if (short_ntt_)
    divide_by_short_transform(work);
  else
    divide_by_full_transform(work);

  const std::span<Word> multiple = work.first(half);
  std::ranges::fill(multiple.subspan(excess_), 0);
  transform_->negacyclic().forward(multiple);
  backend.weigh(prime, phi_weights_.words().data(), nullptr, multiple);
  transform_->negacyclic().inverse(multiple);
  backend.subtract(prime, out.data(), multiple.data(), out);
}

}  // namespace hetool::ring
