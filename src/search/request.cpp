#include "search/request.h"

#include <algorithm>

#include "schedule/splitting.h"

namespace hetool::plan {

std::size_t Request::most_shards() const { return std::min(shards.value_or(kDefaultShards), most_rows()); }

bool Request::has_reals() const {
  const auto is_real_program = [](const Computation& computation) {
    const auto* program = std::get_if<program::Program>(&computation);
    return program != nullptr && program->has_reals;
  };
  return (type && type->is_real()) || std::ranges::any_of(circuits, is_real_program) ||
         std::ranges::any_of(columns, &ColumnType::is_real, &ColumnSpec::type);
}

}  // namespace hetool::plan
