#include "schemes/exact/context.h"

#include <cmath>

#include "ring/catalogue.h"
#include "rlwe/word_gadget.h"
#include "rns/primes.h"

namespace hetool::exact {

Context::Context(Constants constants)
    : constants_(std::move(constants)),
      plain_bits_(std::log2(static_cast<double>(largest_plain_modulus()))),
      top_level_(has_digits() ? constants_.digits : chain().size()),
      key_primes_(top_level_ + constants_.special.size()),
      primes_(chain().followed_by(constants_.special)) {
  ensure(!chain().empty() && constants_.row_primes > 0, "there are a chain and rows");
  primes_ = primes_.followed_by(auxiliary_primes());
  bits_.push_back(0);
  if (has_digits())
    while (bits_.size() <= top_level_) bits_.push_back(bits_.back() + chain().log2());
  else
    for (const rns::Modulus& prime : primes_)
      bits_.push_back(bits_.back() + std::log2(static_cast<double>(prime.value)));

  row_ends_.push_back(std::min(constants_.row_primes, top_level_));
  while (row_ends_.front() > 1) row_ends_.insert(row_ends_.begin(), divide_rounding_up(row_ends_.front(), 2));
  while (row_ends_.back() < top_level_)
    row_ends_.push_back(std::min(row_ends_.back() + constants_.row_primes, top_level_));

  ensure(rotation_primes() <= key_primes_ && rotation_primes() != 1,
         "a rotation key has a row, and a prime more");
  if (sums_jointly())
    for (std::size_t power = 2; power <= shape().dimension; power *= 2) rotations_.push_back({power + 1, 2});
  else if (can_sum_slots())
    rotations_ = ring::summing_rotations(shape(), plain_moduli()[0], constants_.rotation_radix);
}

bool Context::sums_jointly() const {
  return constants_.wants_joint_sums && can_sum_slots() && constants_.rotation_radix == 2 &&
         shape().is_power_of_two() && ring::slot_count(shape(), plain_moduli()[0]) == shape().dimension;
}

Basis Context::auxiliary_primes() const {
  const int width = std::ranges::any_of(primes_, &rns::Modulus::is_wide) ? kernels::kMaxWidePrimeBits
                                                                         : kernels::kMaxPrimeBits;
  // BEHZ needs two more than its quotients do, and a sum under HPR has a carry of up to two words.
  const double quotients = (chain().log2() + quotient_bits()) / (width - 0.5);
  const std::size_t count = variant() == Variant::behz || has_digits()
                                ? static_cast<std::size_t>(quotients) + 3
                            : variant() == Variant::bgv ? 0
                                                        : top_level_ + 1;
  return rns::largest_primes(count, shape().prime_step, primes_.followed_by(rns::odd_basis(plain_moduli())),
                             width);
}

Basis Context::basis(const Tensor& tensor) const {
  return basis(tensor.primes).followed_by(rns::odd_basis(tensor.trim));
}

double Context::bits(const Tensor& tensor) const {
  double total = bits(tensor.primes);
  for (const Word prime : tensor.trim) total += std::log2(static_cast<double>(prime));
  return total;
}

double Context::expansion_bits() const {
  // Each of n embeddings is a product of two sums of n terms.
  const double dimension_bits = std::log2(static_cast<double>(shape().dimension));
  return shape().is_power_of_two() ? dimension_bits
                                   : 3 * dimension_bits + std::log2(shape().embedding_weight);
}

double Context::quotient_bits() const {
  return expansion_bits() + plain_bits() + 2 + (has_digits() ? std::log2(top_level_ * chain().size()) : 0);
}

std::size_t Context::parts(std::size_t level) const {
  if (has_digits()) return 2 * level;
  return variant() == Variant::yashe ? 1 : 2;
}

std::size_t Context::product_rows() const {
  if (!can_multiply()) return 0;
  if (has_digits()) return top_level_ * (chain().size() == 1 ? 1 : chain().size() + 1);
  return word_bits() > 0 ? digit_count({top_level_, 1, key_primes_, word_bits()}) : row_ends_.size();
}

std::size_t Context::digit_count(const KeySwitch& method) const {
  if (has_digits()) return method.level * chain().size() / method.digit_primes;
  return method.word_bits > 0 ? rlwe::WordGadget::count(method.word_bits, basis(method.key_primes))
                              : digit_ends(method.level, method.digit_primes).size();
}

double Context::summed_slot_bits() const {
  double bits = 0;
  for (const ring::Rotation& rotation : rotations_) bits += std::log2(rotation.order);
  return bits;
}

std::vector<std::size_t> Context::rotation_row_ends() const {
  return {row_ends_.begin(), std::ranges::lower_bound(row_ends_, rotation_primes())};
}

std::vector<std::size_t> Context::digit_ends(std::size_t level, std::size_t digit_primes) const {
  std::vector<std::size_t> ends;
  std::size_t start = 0;
  for (const std::size_t end : row_ends_) {
    if (end > level) break;
    if (!ends.empty() && end - start <= digit_primes) {
      ends.back() = end;
      continue;
    }
    start = ends.empty() ? 0 : ends.back();
    ends.push_back(end);
  }
  ensure(!ends.empty() && ends.back() == level, "a key switch is at the end of a row");
  return ends;
}

bool Context::shares_key(const KeySwitch& first, const KeySwitch& second) const {
  if (has_digits() || word_bits() > 0) return first == second;
  const std::vector<std::size_t> wanted = digit_ends(second.level, second.digit_primes);
  const std::vector<std::size_t> ready = digit_ends(first.level, first.digit_primes);
  return std::ranges::mismatch(wanted, ready).in1 == wanted.end();
}

std::vector<Basis> Context::word_rows(std::size_t level, std::size_t digit_rows) const {
  std::vector<std::size_t> ends;
  for (std::size_t end = 0; end < level;)
    ends.push_back(end = std::min(end + digit_rows * row_primes(), level));
  return runs(ends);
}

std::vector<Basis> Context::runs(const std::vector<std::size_t>& ends) const {
  std::vector<Basis> bases;
  bases.reserve(ends.size());
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    bases.push_back(primes_.slice(start, end - start));
    start = end;
  }
  return bases;
}

std::int64_t centred(const mpz_class& value, Word plain_modulus) {
  const Word residue = mpz_fdiv_ui(value.get_mpz_t(), plain_modulus);
  return static_cast<std::int64_t>(2 * residue > plain_modulus ? residue - plain_modulus : residue);
}

}  // namespace hetool::exact
