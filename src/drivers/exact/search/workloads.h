#pragma once

#include <vector>

#include "search/workload.h"

namespace hetool::exact {

/// The ways to do a request: its queries on whole integers and on bits, where each is possible, and its
/// netlists at each depth. Without circuits, one stands for any work of its depth. What no way can do is
/// refused.
[[nodiscard]] std::vector<search::Workload> workloads_for(const search::Request& request);

/// One of those ways, modulo 2, on the widest packed words that all its circuits allow; or nothing.
[[nodiscard]] std::optional<search::Workload> on_packed_words(const search::Request& request,
                                                              const search::Workload& on_bits);

/// The column x, squared `count` times: no circuit of that depth adds more noise by its products.
[[nodiscard]] Circuit squarings(std::size_t count);

}  // namespace hetool::exact
