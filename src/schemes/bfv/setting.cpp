#include "schemes/bfv/setting.h"

#include <cmath>

#include "rns/primes.h"

namespace hetool::bfv {

Setting::Setting(Constants constants)
    : constants_(std::move(constants)),
      top_level_(constants_.chain.size()),
      key_primes_(top_level_ + constants_.special.size()),
      primes_(constants_.chain.followed_by(constants_.special)) {
  ensure(top_level_ > 0 && !plain_moduli().empty() && constants_.row_primes > 0,
         "there are a chain, a plaintext modulus and rows");
  primes_ = primes_.followed_by(rns::largest_primes(top_level_ + 1, shape().prime_step,
                                                    primes_.followed_by(rns::odd_basis(plain_moduli()))));
  bits_.push_back(0);
  for (const rns::Modulus& prime : primes_)
    bits_.push_back(bits_.back() + std::log2(static_cast<double>(prime.value)));

  row_ends_.push_back(std::min(constants_.row_primes, top_level_));
  while (row_ends_.front() > 1) row_ends_.insert(row_ends_.begin(), divide_rounding_up(row_ends_.front(), 2));
  while (row_ends_.back() < top_level_)
    row_ends_.push_back(std::min(row_ends_.back() + constants_.row_primes, top_level_));

  ensure(rotation_primes() <= key_primes_ && rotation_primes() != 1,
         "a rotation key has a row, and a prime more");
  if (can_sum_slots())
    rotations_ = ring::summing_rotations(shape(), plain_moduli()[0], constants_.rotation_radix);
}

double Setting::summed_slot_bits() const {
  double bits = 0;
  for (const ring::Rotation& rotation : rotations_) bits += std::log2(rotation.order);
  return bits;
}

std::vector<std::size_t> Setting::rotation_row_ends() const {
  return {row_ends_.begin(), std::ranges::lower_bound(row_ends_, rotation_primes())};
}

std::vector<std::size_t> Setting::digit_ends(std::size_t level, std::size_t digit_primes) const {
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

std::vector<Basis> Setting::runs(const std::vector<std::size_t>& ends) const {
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

}  // namespace hetool::bfv
