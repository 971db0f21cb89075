#include "kernels/generic/make_backend.h"
#include "kernels/generic/word_lane.h"

namespace hetool::kernels {
namespace {

struct UsualPrimes {
  static constexpr int kBits = kMaxPrimeBits;
};

}  // namespace

constinit const Backend kPortableBackend = make_backend<WordLane<UsualPrimes>>("portable");

}  // namespace hetool::kernels
