#include "bench/transform_meter.h"

#include <atomic>
#include <chrono>

namespace hetool::bench {
namespace {

struct Tally {
  kernels::Backend measured{};
  std::atomic<std::size_t> transforms;
  std::atomic<double> seconds;
};

Tally& tally() {
  static Tally instance;
  return instance;
}

template <auto Kernel>
void metered(const kernels::TensorPlan& plan, std::span<Word> values) {
  const auto start = std::chrono::steady_clock::now();
  (tally().measured.*Kernel)(plan, values);
  tally().seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  ++tally().transforms;
}

}  // namespace

TransformMeter::TransformMeter(const kernels::Backend& measured) : backend_(measured) {
  tally().measured = measured;
  backend_.tensor_forward = metered<&kernels::Backend::tensor_forward>;
  backend_.tensor_inverse = metered<&kernels::Backend::tensor_inverse>;
}

TransformMeter::Reading TransformMeter::read() {
  return {tally().transforms.exchange(0), tally().seconds.exchange(0)};
}

}  // namespace hetool::bench
