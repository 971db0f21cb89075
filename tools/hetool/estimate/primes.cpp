#include "rns/primes.h"

#include <fmt/format.h>

#include "base/error.h"
#include "estimate/answer.h"
#include "flags.h"

namespace hetool::cli {
namespace {

constexpr std::size_t kMostPrimes = 10000;

}  // namespace

Answer answer_primes(const EstimateArguments& arguments) {
  allow_only(arguments, "--primes-near", {"--ring-dim", "--within"});
  const char* hint = "for example: hetool estimate --ring-dim 32768 --primes-near 55 --within 31";
  const Word bits = read_integer("--primes-near", arguments.primes_near.value_or(""), kernels::kMinPrimeBits,
                                 kernels::kMaxWidePrimeBits - 1, hint);
  const Word closeness = read_integer("--within", arguments.within.value_or(""), 1, bits, hint);
  const Word dimension =
      read_integer("--ring-dim", arguments.ring_dimension.value_or(""), 1, security::kMaxDimension, hint);
  const std::vector<Word> primes =
      rns::primes_near(Word{1} << bits, 2 * dimension, kMostPrimes + 1, Word{1} << (bits - closeness),
                       kernels::kMaxWidePrimeBits);
  if (primes.size() > kMostPrimes)
    throw Error(ExitCode::bad_input, fmt::format("--within: there are over {} such primes", kMostPrimes),
                "give it more bits");

  Answer answer{.json = {{"ring_dimension", dimension}, {"primes", format::Json::array()}}};
  for (const Word prime : primes) {
    answer.json["primes"].push_back(std::to_string(prime));
    answer.text += fmt::format("{0:#x}  {0}\n", prime);
  }
  return answer;
}

}  // namespace hetool::cli
