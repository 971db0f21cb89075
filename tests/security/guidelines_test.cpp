#include "security/guidelines.h"

#include "support/catch.h"

using namespace hetool;

TEST_CASE("the table applies from each of its levels up, and only where it has an entry") {
  CHECK(security::guideline_log2_modulus(32768, {}, 128) == 868);
  CHECK(security::guideline_log2_modulus(32768, {}, 191.9) == 868);
  CHECK(security::guideline_log2_modulus(32768, SecretDistribution::parse("sparse:64"), 192) == 597);
  CHECK(security::guideline_log2_modulus(65536, SecretDistribution::parse("gaussian"), 300) == 931);
  CHECK(security::guideline_log2_modulus(1024, {}, 256) == 26);
  CHECK_FALSE(security::guideline_log2_modulus(32768, {}, 127));
  CHECK_FALSE(security::guideline_log2_modulus(27000, {}, 128));
}
