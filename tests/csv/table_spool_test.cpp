#include "csv/table_spool.h"

#include <random>

#include "support/catch.h"
#include "table/clear_input.h"

using namespace hetool;

TEST_CASE("a spool gives back every block, from memory and from its file") {
  constexpr std::size_t kBlockRows = 4096;
  const std::vector<ColumnSpec> specs{ColumnSpec::parse("a:u3"), ColumnSpec::parse("b:hex500")};
  std::mt19937_64 random(1);
  csv::TableSpool spool(kBlockRows);
  std::vector<Table> blocks;
  // Over two mebibytes, with a short block last.
  for (std::size_t block = 0; block < 10; ++block) {
    Table& table = blocks.emplace_back(blank_table(specs, block < 9 ? kBlockRows : 128));
    for (Column& column : table.columns)
      for (BitPlane& plane : column.planes) std::ranges::generate(plane, std::ref(random));
    spool.append(table);
  }
  CHECK(spool.rows() == 9 * kBlockRows + 128);
  for (std::size_t block = 0; block < blocks.size(); ++block)
    for (std::size_t column = 0; column < specs.size(); ++column) {
      std::vector<BitPlane> expected = blocks[block].columns[column].planes;
      for (BitPlane& plane : expected) plane.resize(plane_words(kBlockRows));
      CHECK((spool.read(block, column, std::nullopt).planes == expected));
      CHECK((spool.read(block, column, 2).planes[2] == expected[2]));
    }
}
