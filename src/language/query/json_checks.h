#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "language/query/finish.h"

/// What the two files share that read and write a finish. A flaw throws std::invalid_argument.
namespace hetool::language::finish_json {

using Json = nlohmann::json;

inline void require_sound(bool holds) {
  if (!holds) throw std::invalid_argument("finish");
}

inline std::size_t count_in(const Json& json, std::size_t most) {
  require_sound(json.is_number_unsigned() && json.get<std::size_t>() <= most);
  return json.get<std::size_t>();
}

inline const Json::array_t& list_in(const Json& json) { return json.get_ref<const Json::array_t&>(); }

inline mpq_class ratio_in(const Json& json) {
  constexpr std::size_t kMostDigits = 10000;
  const auto& text = json.get_ref<const std::string&>();
  require_sound(text.size() <= kMostDigits);
  mpq_class value(text, 10);
  require_sound(value.get_den() > 0);
  value.canonicalize();
  return value;
}

/// These two are for the finish of a program or a built-in.
[[nodiscard]] Finish finish_of_cells(const Json& json);
[[nodiscard]] Json json_of_cells(const Finish& finish);

}  // namespace hetool::language::finish_json
