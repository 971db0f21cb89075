#include "backends.h"
#include "kernels/generic/make_backend.h"
#include "kernels/generic/wide_ifma_lane.h"

namespace hetool::test {
namespace {

using kernels::Words8;

/// VPMADD52LUQ and VPMADD52HUQ as Intel's manual defines them.
struct SoftwareIfma {
  static Words8 add_low(Words8 sum, Words8 a, Words8 b) { return add_half(sum, a, b, 0); }
  static Words8 add_high(Words8 sum, Words8 a, Words8 b) { return add_half(sum, a, b, 52); }

  __attribute__((noinline)) static Words8 add_half(Words8 sum, Words8 a, Words8 b, int shift) {
    constexpr Word kMask = (Word{1} << 52) - 1;
    for (int lane = 0; lane < 8; ++lane)
      sum[lane] += static_cast<Word>((DoubleWord{a[lane] & kMask} * (b[lane] & kMask)) >> shift) & kMask;
    return sum;
  }
};

}  // namespace

constinit const kernels::Backend kEmulatedIfmaBackend =
    kernels::make_backend<kernels::IfmaLane<SoftwareIfma>>("emulated avx512");

const kernels::Backend& emulated_wide_backend() {
  static const kernels::Backend backend =
      kernels::with_vector_transforms<SoftwareIfma>(kernels::kScalarWideBackend, "emulated avx512-wide");
  return backend;
}

}  // namespace hetool::test
