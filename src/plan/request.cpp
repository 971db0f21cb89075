#include "plan/request.h"

#include <algorithm>

namespace hetool::plan {

bool Request::has_reals() const {
  const auto is_real_program = [](const Computation& computation) {
    const auto* program = std::get_if<program::Program>(&computation);
    return program != nullptr && program->has_reals;
  };
  return (type && type->is_real()) || std::ranges::any_of(circuits, is_real_program) ||
         std::ranges::any_of(columns, &ColumnType::is_real, &ColumnSpec::type);
}

}  // namespace hetool::plan
