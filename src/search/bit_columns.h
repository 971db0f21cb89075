#pragma once

#include <string>
#include <vector>

#include "params/forms.h"
#include "search/chain.h"

namespace hetool::search {

/// The names of the columns that would be whole, but whose bits are needed.
[[nodiscard]] std::vector<std::string> find_bit_columns(Chain& chain, const Plaintexts& plaintexts);

}  // namespace hetool::search
