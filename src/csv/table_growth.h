#pragma once

#include <string>

#include "table/table.h"

namespace hetool::csv {

/// Gives every plane room for one more word, or refuses if the limits on memory do not allow that. A table
/// shows its size only as it is read, and a byte of its text may take hundreds in the planes.
void make_room_for_group(Table& table, const std::string& name);

}  // namespace hetool::csv
