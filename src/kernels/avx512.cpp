#ifdef __x86_64__

#include <immintrin.h>

#include "kernels/generic/make_backend.h"
#include "kernels/generic/wide_ifma_lane.h"

namespace hetool::kernels {
namespace {

struct HardwareIfma {
  HETOOL_INLINE static Words8 add_low(Words8 sum, Words8 a, Words8 b) {
    return reinterpret_cast<Words8>(_mm512_madd52lo_epu64(native(sum), native(a), native(b)));
  }
  HETOOL_INLINE static Words8 add_high(Words8 sum, Words8 a, Words8 b) {
    return reinterpret_cast<Words8>(_mm512_madd52hi_epu64(native(sum), native(a), native(b)));
  }
  HETOOL_INLINE static __m512i native(Words8 words) { return reinterpret_cast<__m512i>(words); }
};

}  // namespace

constinit const Backend kAvx512Backend = make_backend<IfmaLane<HardwareIfma>>("avx512");

const Backend& avx512_wide_backend() {
  static const Backend backend = with_vector_transforms<HardwareIfma>(kScalarWideBackend, "avx512-wide");
  return backend;
}

}  // namespace hetool::kernels

#endif
