#include "format/row_layout.h"

#include "support/catch.h"

using namespace hetool;

TEST_CASE("each segment of rows begins a batch") {
  const format::RowLayout layout({3, 8, 1, 9}, 4);
  const std::vector<std::pair<std::uint64_t, std::size_t>> expected{{0, 3},  {3, 4},  {7, 4}, {11, 1},
                                                                    {12, 4}, {16, 4}, {20, 1}};
  REQUIRE(layout.batches() == expected.size());
  for (std::size_t index = 0; index < expected.size(); ++index)
    CHECK(std::pair(layout.batch(index).first_row, layout.batch(index).rows) == expected[index]);
  CHECK(layout.rows() == 21);
  CHECK(layout.unused_slots() == 7);
  CHECK(layout.segments() == format::RowLayout({3, 9, 9}, 4).segments());
}
