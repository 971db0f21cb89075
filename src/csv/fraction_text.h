#pragma once

#include <span>

#include "base/word.h"
#include "csv/text_decoder.h"

namespace hetool::csv {

/// A value of the type `fraction` in decimal, rounded to 17 significant digits or to four decimals, whichever
/// keeps more, and without trailing zeros. With a denominator of 0 it is `NA`.
void append_fraction(SecretText& text, std::span<const Word> value);

}  // namespace hetool::csv
