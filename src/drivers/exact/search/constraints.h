#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schemes/exact/variant.h"
#include "search/request.h"

/// What a request allows of the schemes for integers.
namespace hetool::exact {

/// Nothing if it leaves the choice to the search.
[[nodiscard]] std::optional<Variant> variant_for(const search::Request& request);
/// The native rings of a plaintext modulus, under the request's reduction; or else the one that it names.
[[nodiscard]] std::vector<ring::RingShape> rings_for(const search::Request& request, Word plain_modulus);
/// Whether bits may go into a split ring.
[[nodiscard]] bool allows_split_rings(const search::Request& request);

/// Why it leaves no way to add over rows, or nothing.
[[nodiscard]] std::optional<std::string> problem_with_totals(const search::Request& request,
                                                             Word plain_modulus);

/// Refuses flags that make no sense, whatever the work.
void check_constraints(const search::Request& request);
[[noreturn]] void refuse(std::string_view flag, const std::string& problem, const std::string& hint = {});

}  // namespace hetool::exact
