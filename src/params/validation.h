#pragma once

#include "params/parameters.h"

namespace hetool {

/// Refuses parameters that are not valid, naming `origin` and the key at fault.
[[nodiscard]] std::variant<exact::Setting, ckks::Setting> validated_setting(const ParameterSpec& spec,
                                                                            const std::string& origin);

}  // namespace hetool
