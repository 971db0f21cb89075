#include "kernels/generic/make_backend.h"
#include "kernels/generic/word_lane.h"

namespace hetool::kernels {
namespace {

struct WidePrimes {
  static constexpr int kBits = kMaxWidePrimeBits;
};

}  // namespace

constinit const Backend kScalarWideBackend = make_negacyclic_backend<WordLane<WidePrimes>>("wide");

}  // namespace hetool::kernels
