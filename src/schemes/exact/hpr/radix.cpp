#include "schemes/exact/hpr/radix.h"

#include <cmath>

#include "rns/crt.h"
#include "schemes/exact/cipher.h"

namespace hetool::exact::hpr {

DigitSpan digits_of(const exact::Ciphertext& ciphertext, std::size_t part) {
  const std::size_t count = ciphertext.parts.size() / 2;
  return DigitSpan(ciphertext.parts).subspan(part * count, count);
}

void append(exact::Ciphertext& ciphertext, Digits part) {
  std::ranges::move(part, std::back_inserter(ciphertext.parts));
}

Basis Radix::wide(double carry_bits) const {
  // A sign, and a bit that keeps clear of where an extension may err.
  const double bits = basis_.log2() + carry_bits + 2;
  std::size_t primes = basis_.size() + 1;
  while (primes < context_->all_primes() && context_->basis(primes).log2() < bits) ++primes;
  ensure(context_->basis(primes).log2() >= bits, "the auxiliary primes hold a carry");
  return context_->basis(primes);
}

Basis Radix::widest() const { return wide(basis_.log2() + context_->quotient_bits()); }

Poly Radix::widen(const Poly& digit, const Basis& wide) const {
  Poly widened = arithmetic_->sum({&digit}, basis_);
  if (wide != basis_) widened.append(arithmetic_->extend(digit, basis_, wide.without(basis_)));
  return widened;
}

Digits Radix::widen(DigitSpan digits, const Basis& wide) const {
  Digits widened;
  widened.reserve(digits.size());
  for (const Poly& digit : digits) widened.push_back(widen(digit, &digit == &digits.back() ? basis_ : wide));
  return widened;
}

Digits Radix::carry(const Digits& wide, std::size_t count) const {
  Digits kept;
  Secret<Poly> carry{Poly()};
  for (std::size_t i = 0; i < wide.size(); ++i) {
    const bool is_top = i + 1 == wide.size();
    std::vector<const Poly*> terms{&wide[i]};
    if (i > 0) terms.push_back(&*carry);
    Secret<Poly> digit(arithmetic_->sum(terms, is_top ? basis_ : wide[i].basis()));
    if (!is_top) {
      const Basis others = digit->basis().without(basis_);
      carry->wipe();
      *carry = arithmetic_->rescaled(*digit, others);
      carry->append(arithmetic_->extend(*carry, others, basis_));
    }
    if (i + count >= wide.size()) {
      std::vector<Buffer> limbs;
      for (const rns::Modulus& prime : basis_) limbs.push_back(digit->take(prime));
      kept.emplace_back(basis_, std::move(limbs));
    }
  }
  return kept;
}

Digits Radix::sum(const std::vector<Term>& terms, std::size_t count) const {
  Digits total;
  if (terms.size() == 1 && terms[0].weight == 1) {
    for (const Poly& digit : terms[0].digits.last(count)) total.push_back(arithmetic_->sum({&digit}, basis_));
    return total;
  }
  double weights = 1;
  std::size_t length = count;
  for (const Term& term : terms) {
    weights += std::abs(static_cast<double>(term.weight));
    length = std::max(length, term.digits.size());
  }
  const Basis others = wide(std::log2(weights)).without(basis_);
  for (std::size_t above = length; above-- > 0;) {
    Digits extended;
    extended.reserve(terms.size());
    std::vector<rns::Arithmetic::Term> own;
    std::vector<rns::Arithmetic::Term> beside;
    for (const Term& term : terms) {
      if (above >= term.digits.size()) continue;
      const Poly& digit = term.digits[term.digits.size() - 1 - above];
      own.push_back({&digit, term.weight});
      if (above > 0)
        beside.push_back({&extended.emplace_back(arithmetic_->extend(digit, basis_, others)), term.weight});
    }
    total.push_back(own.empty() ? arithmetic_->zero(basis_.followed_by(others))
                                : arithmetic_->weighted_sum(own, basis_));
    if (!beside.empty()) total.back().append(arithmetic_->weighted_sum(beside, others));
  }
  return carry(total, count);
}

void Radix::add_plaintext(Word plain_modulus, exact::Ciphertext& ciphertext,
                          const exact::SmallPoly& plaintext) const {
  Digits digits = widen(digits_of(ciphertext, 0), wide(context_->plain_bits() + 1));
  const mpz_class base = basis_.product();
  mpz_class modulus;
  mpz_pow_ui(modulus.get_mpz_t(), base.get_mpz_t(), digits.size());
  arithmetic_->add_small(digits[0], exact::scaling_corrections(modulus, plain_modulus, plaintext));
  mpz_class scale = modulus / plain_modulus;
  for (Poly& digit : digits) {
    arithmetic_->add_small(digit, plaintext, scale % base);
    scale /= base;
  }
  Digits carried = carry(digits, digits.size());
  for (std::size_t i = 0; i < digits.size(); ++i) {
    digits[i].wipe();
    ciphertext.parts[i].wipe();
    ciphertext.parts[i] = std::move(carried[i]);
  }
}

Digits Radix::split(DigitSpan digits, const Basis& wide) const {
  // The residues add up to a digit and a few times p, which the next digit makes up for.
  const Basis counter = wide.slice(basis_.size(), 1);
  const mpz_class cofactors = rns::inverse_cofactors(basis_);
  Digits residues;
  residues.reserve(digits.size() * basis_.size());
  Poly carry = arithmetic_->zero(basis_.followed_by(counter));
  for (const Poly& digit : digits) {
    Poly whole = widen(digit, basis_.followed_by(counter));
    arithmetic_->add(whole, {&carry});
    std::vector<rns::Arithmetic::Term> excess{{&whole, rns::inverse(basis_.product(), counter)}};
    for (const rns::Modulus& prime : basis_)
      excess.push_back({&residues.emplace_back(arithmetic_->extend(whole, Basis({prime}), wide, cofactors)),
                        -rns::inverse(prime.value, counter)});
    carry = arithmetic_->weighted_sum(excess, counter);
    carry.append(arithmetic_->extend(carry, counter, basis_));
  }
  return residues;
}

}  // namespace hetool::exact::hpr
