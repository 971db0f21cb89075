#include "csv/table_growth.h"

#include "os/memory_limits.h"

namespace hetool::csv {

void make_room_for_group(Table& table, const std::string& name) {
  constexpr std::uint64_t kBytesPerCheck = std::uint64_t{1} << 20;
  std::uint64_t planes = 0;
  for (const Column& column : table.columns) planes += column.spec.type.bits;
  table.columns.front().planes.resize(table.columns.front().spec.type.bits);
  const std::size_t words = table.columns.front().planes.front().size();
  if (words < table.columns.front().planes.front().capacity()) return;

  const std::size_t added = words / 4 + 1;
  const std::uint64_t plane_bytes = (words + added) * sizeof(Word);
  // What is reserved does not count as held until it is filled, and the planes that move may leave gaps.
  const std::uint64_t to_fill = planes * added * sizeof(Word);
  std::uint64_t moved = planes * (plane_bytes + sizeof(BitPlane)) >= kBytesPerCheck ? kBytesPerCheck : 0;
  for (Column& column : table.columns) {
    column.planes.resize(column.spec.type.bits);
    for (BitPlane& plane : column.planes) {
      if (moved >= kBytesPerCheck) {
        os::require_memory(name + ": reading this table", to_fill + plane_bytes + 2 * kBytesPerCheck);
        moved = 0;
      }
      plane.reserve(words + added);
      moved += plane_bytes + sizeof(BitPlane);
    }
  }
}

}  // namespace hetool::csv
