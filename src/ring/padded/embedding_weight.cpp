#include "ring/padded/embedding_weight.h"

#include <algorithm>
#include <numeric>

#include "base/cache.h"
#include "kernels/multiplier.h"
#include "ring/fourier.h"
#include "ring/padded/cyclotomic_polynomial.h"
#include "rns/primes.h"

namespace hetool::ring {
namespace {

/// How many terms may be summed to replace estimates by true values: a few milliseconds.
constexpr std::size_t kExactTerms = std::size_t{1} << 21;
/// Covers all rounding errors.
constexpr double kMargin = 1 + 0x1p-20;

/// The m-th roots of unity for an odd squarefree m, by exponent.
class Circle {
 public:
  explicit Circle(std::size_t index) : index_(index) {
    roots_.reserve(index);
    chords_.reserve(index);
    for (std::size_t k = 0; k < index; ++k) {
      roots_.push_back(2 * k < index ? unit_root(k, index) : std::conj(roots_[index - k]));
      chords_.push_back(std::sqrt(std::norm(roots_.back() - 1.0)));
    }
  }

  [[nodiscard]] double distance(std::size_t a, std::size_t b) const { return chords_[a > b ? a - b : b - a]; }

  /// |Phi_d| at a root, for the product d of these primes; or |Phi_d'| where that vanishes.
  [[nodiscard]] double cyclotomic_size(std::span<const Word> primes, std::size_t root,
                                       std::size_t scale = 1) const {
    if (primes.empty()) return root == 0 ? static_cast<double>(scale) : chords_[root];
    const std::span<const Word> rest = primes.subspan(1);
    return cyclotomic_size(rest, root * primes[0] % index_, scale * primes[0]) /
           cyclotomic_size(rest, root, scale);
  }

  /// At one of its roots: the largest size of a sum of the first terms of a cyclotomic polynomial, which is
  /// the largest coefficient of its quotient by X - root. The later sums mirror the earlier ones.
  [[nodiscard]] double largest_partial_sum(const std::vector<std::int64_t>& phi, std::size_t root) const {
    Complex sum;
    double largest = 0;
    for (std::size_t i = 0, power = 0; 2 * i < phi.size(); ++i, power = kernels::fold(power + root, index_)) {
      sum += static_cast<double>(phi[i]) * roots_[power];
      largest = std::max(largest, sum.real() * sum.real() + sum.imag() * sum.imag());
    }
    return std::sqrt(largest);
  }

 private:
  std::size_t index_;
  std::vector<Complex> roots_;
  std::vector<double> chords_;
};

struct Estimate {
  double bound;
  std::size_t root;
};

/// Bounds the Lagrange polynomial of one root of each conjugate pair.
///
/// With p the largest prime and m = p r, Phi_m / (X - zeta) is Phi_r(X^p) / ((X - zeta) Phi_r(X)). In partial
/// fractions, each pole z adds its residue times a partial sum of Phi_r at z^p to a coefficient.
std::vector<Estimate> estimate_roots(const Circle& circle, std::span<const Word> primes, std::size_t index) {
  const std::size_t largest = primes.back();
  const std::span<const Word> others = primes.first(primes.size() - 1);
  const std::size_t rest = index / largest;
  const std::vector<std::int64_t> phi = CyclotomicPolynomial(rest).coefficients();

  std::vector<double> partial_sums(rest);
  for (std::size_t k = 0; k < rest; ++k)
    if (std::gcd(k, rest) == 1) partial_sums[k] = circle.largest_partial_sum(phi, k * largest);
  std::vector<Estimate> poles;
  for (std::size_t k = 0; k < rest; ++k)
    if (const std::size_t pole = k * largest; std::gcd(k, rest) == 1)
      poles.push_back({partial_sums[pole % rest] / circle.cyclotomic_size(others, pole), pole});

  std::vector<Estimate> estimates;
  for (std::size_t root = 1; 2 * root < index; ++root) {
    if (std::ranges::any_of(primes, [root](Word prime) { return root % prime == 0; })) continue;
    double sum = partial_sums[root % rest] / circle.cyclotomic_size(others, root);
    for (const Estimate& pole : poles) sum += pole.bound / circle.distance(pole.root, root);
    estimates.push_back({sum / circle.cyclotomic_size(primes, root), root});
  }
  return estimates;
}

double odd_squarefree_weight(std::size_t index) {
  if (index == 1) return 1;
  const std::vector<Word> primes = rns::prime_factors(index);
  const Circle circle(index);
  std::vector<Estimate> estimates = estimate_roots(circle, primes, index);
  std::ranges::stable_sort(estimates, std::greater{}, &Estimate::bound);

  // True values take n terms a root. Those of the highest estimates nearly always settle the maximum.
  const std::vector<std::int64_t> phi = CyclotomicPolynomial(index).coefficients();
  double largest = 0;
  std::size_t terms = 0;
  for (const auto [bound, root] : estimates) {
    terms += phi.size() / 2;
    if (bound <= largest || terms > kExactTerms) return std::max(largest, bound);
    largest = std::max(largest, circle.largest_partial_sum(phi, root) / circle.cyclotomic_size(primes, root));
  }
  return largest;
}

}  // namespace

double power_basis_weight(std::size_t index) {
  static const Cache<std::size_t, double> known;
  return known.get(index, [index] {
    // A factor 2 only negates X, and a repeated prime p puts X^p for X and multiplies the derivative by p.
    std::size_t radical = 1;
    for (const Word prime : rns::prime_factors(index)) radical *= prime;
    const std::size_t repeats = index / radical;
    return kMargin * odd_squarefree_weight(radical % 2 == 0 ? radical / 2 : radical) /
           static_cast<double>(repeats);
  });
}

}  // namespace hetool::ring
