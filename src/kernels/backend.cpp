#include "kernels/backend.h"

#include <fmt/format.h>

#include <cstdlib>
#include <string>

#include "base/error.h"

namespace hetool::kernels {

std::vector<const Backend*> supported_backends() {
  std::vector<const Backend*> backends{&kPortableBackend};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) backends.push_back(&kAvx2Backend);
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512ifma"))
    backends.push_back(&kAvx512Backend);
#endif
  return backends;
}

const Backend& wide_backend([[maybe_unused]] const Backend& narrow) {
#ifdef __x86_64__
  if (&narrow == &kAvx512Backend) return avx512_wide_backend();
#endif
  return kScalarWideBackend;
}

const Backend& default_backend() {
  const std::vector<const Backend*> backends = supported_backends();
  const char* variable = std::getenv("HETOOL_SIMD");
  const std::string_view wanted = variable != nullptr ? variable : "";
  if (wanted.empty()) return *backends.back();

  std::string choices;
  for (const Backend* backend : backends) {
    if (wanted == backend->name) return *backend;
    choices += fmt::format("{}{}", choices.empty() ? "" : ", ", backend->name);
  }
  throw Error(ExitCode::bad_input,
              fmt::format("HETOOL_SIMD: \"{}\" is not a back end that this CPU runs", wanted),
              fmt::format("unset it, or choose one of: {}", choices));
}

}  // namespace hetool::kernels
