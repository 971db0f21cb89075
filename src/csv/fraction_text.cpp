#include "csv/fraction_text.h"

#include <algorithm>
#include <cstring>

namespace hetool::csv {
namespace {

constexpr unsigned long kSignificantDigits = 17;
constexpr std::size_t kLeastDecimals = 4;

mpz_class signed_value(std::span<const Word> words) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), words.size(), -1, sizeof(Word), 0, 0, words.data());
  if (words.back() >> 63 != 0) value -= mpz_class(1) << (64 * words.size());
  return value;
}

mpz_class power_of_ten(unsigned long exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

}  // namespace

void append_fraction(SecretText& text, std::span<const Word> value) {
  const mpz_class numerator = signed_value(value.first(value.size() / 2));
  const mpz_class denominator = signed_value(value.last(value.size() / 2));
  if (denominator <= 0) return append(text, "NA");
  if (numerator == 0) return append(text, "0");
  if (numerator < 0) text.push_back('-');

  std::size_t decimals = kLeastDecimals;
  mpz_class scaled = abs(numerator) * power_of_ten(decimals);
  for (const mpz_class enough = denominator * power_of_ten(kSignificantDigits - 1); scaled < enough;
       ++decimals)
    scaled *= 10;
  const mpz_class rounded = (2 * scaled + denominator) / (2 * denominator);

  SecretText digits(mpz_sizeinbase(rounded.get_mpz_t(), 10) + 2);
  digits.resize(std::strlen(mpz_get_str(digits.data(), 10, rounded.get_mpz_t())));
  digits.insert(digits.begin(), decimals + 1 - std::min(digits.size(), decimals + 1), '0');
  for (; decimals > 0 && digits.back() == '0'; --decimals) digits.pop_back();
  if (decimals > 0) digits.insert(digits.end() - static_cast<std::ptrdiff_t>(decimals), '.');
  append(text, view_of(digits));
}

}  // namespace hetool::csv
