#pragma once

#include "drivers/scheme.h"

namespace hetool::drivers {

[[nodiscard]] const Scheme& scheme_of(const Parameters& parameters);
/// It analyses the request's queries, and refuses those that are wrong in any scheme.
[[nodiscard]] const Scheme& scheme_for(const search::Request& request);
[[nodiscard]] const Scheme& scheme_for(const compile::Job& job);

/// The fastest that are correct and secure, or else a refusal.
[[nodiscard]] search::Choice search_parameters(const search::Request& request);

}  // namespace hetool::drivers
