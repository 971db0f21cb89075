#include "drivers/ckks/lower/series.h"

#include <bit>
#include <map>

namespace hetool::ckks {
namespace {

std::size_t levels_for(std::size_t degree) { return std::bit_width(degree); }

class Series {
 public:
  Series(Builder& builder, const Pending& x, std::size_t degree)
      : builder_(builder),
        basis_{{0, builder.sum({}, 1)}, {1, x}},
        baby_steps_(std::size_t{1} << divide_rounding_up(levels_for(degree), 2)) {}

  Pending evaluate(std::vector<Real> coefficients, std::size_t levels) {
    while (coefficients.size() > 1 && coefficients.back() == 0) coefficients.pop_back();
    const std::size_t degree = coefficients.size() - 1;
    if (degree <= 1 || (degree < baby_steps_ && levels_for(degree - 1) < levels)) {
      std::vector<Builder::Term> terms;
      for (std::size_t k = 0; k <= degree; ++k)
        if (coefficients[k] != 0) terms.push_back({&polynomial(k), coefficients[k]});
      return builder_.sum(terms);
    }
    // T_(m + j) = 2 T_m T_j - T_(m - j).
    const std::size_t m = std::bit_floor(degree);
    std::vector<Real> quotient{coefficients[m]};
    for (std::size_t j = 1; m + j <= degree; ++j) {
      quotient.push_back(2 * coefficients[m + j]);
      coefficients[m - j] += -coefficients[m + j];
    }
    coefficients.resize(m);
    const Pending factor = evaluate(std::move(quotient), levels - 1);
    const Pending upper = builder_.multiply(factor, polynomial(m));
    const Pending lower = evaluate(std::move(coefficients), levels);
    return builder_.sum({{&upper}, {&lower}});
  }

 private:
  const Pending& polynomial(std::size_t k) {
    if (const auto known = basis_.find(k); known != basis_.end()) return known->second;
    const std::size_t m = std::bit_floor(k - 1);
    const Pending& larger = polynomial(m);
    const Pending product = builder_.multiply(larger, polynomial(k - m));
    return basis_[k] =
               builder_.normalised(builder_.sum({{&product, 2}, {&polynomial(2 * m - k), -1}}), {-1, 1});
  }

  Builder& builder_;
  std::map<std::size_t, Pending> basis_;
  std::size_t baby_steps_;
};

}  // namespace

Pending chebyshev_series(Builder& builder, const Pending& x, const std::vector<Real>& coefficients) {
  const std::size_t degree = coefficients.size() - 1;
  return Series(builder, x, degree).evaluate(coefficients, levels_for(degree));
}

}  // namespace hetool::ckks
