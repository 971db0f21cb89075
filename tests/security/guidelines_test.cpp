#include "security/guidelines.h"

#include "support/catch.h"

using namespace hetool;

TEST_CASE("the table vouches only for what it lists") {
  CHECK(security::guaranteed_bits(32768, 868, 3.2) == 128);
  CHECK(security::guaranteed_bits(32768, 868.01, 3.2) == 0);
  CHECK(security::guaranteed_bits(32768, 597, 3.2) == 192);
  CHECK(security::guaranteed_bits(65536, 929, 3.2) == 256);
  CHECK(security::guaranteed_bits(32768, 400, 3.1) == 0);
  CHECK(security::guaranteed_bits(27000, 400, 3.2) == 0);
  CHECK(security::max_log2_modulus(16384, 129) == 297);
}
