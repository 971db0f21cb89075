#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "estimate/answer.h"
#include "flags.h"
#include "ring/cyclotomic.h"

namespace hetool::cli {
namespace {

/// So many take about a second.
constexpr Word kMaxIndicesSearched = 200000;

/// The first and the last index of "A..B".
std::pair<Word, Word> read_range(const EstimateArguments& arguments) {
  const char* hint = "for example: hetool estimate --cyclotomic 19000..40000 --slots 900";
  const std::string text = arguments.cyclotomic.value_or("");
  const std::size_t dots = text.find("..");
  if (dots == std::string::npos)
    throw Error(
        ExitCode::bad_input,
        fmt::format("--slots: expected --cyclotomic A..B, found {}", arguments.cyclotomic.value_or("none")),
        hint);
  const Word first = read_integer("--cyclotomic", text.substr(0, dots), 1, kMaxCyclotomicIndex, hint);
  return {first, read_integer("--cyclotomic", text.substr(dots + 2), first,
                              std::min(first + kMaxIndicesSearched - 1, kMaxCyclotomicIndex), hint)};
}

}  // namespace

void add_slots(Answer& answer, const Instance& instance, const EstimateArguments& arguments) {
  if (!arguments.cyclotomic || !instance.cyclotomic_index) {
    if (!arguments.plain_modulus) return;
    throw Error(ExitCode::bad_input,
                "--plain-modulus: expected --cyclotomic or --depth as well, found neither",
                "the plaintext modulus has no bearing on security, so leave it out");
  }
  const Word slots = ring::count_factors(*instance.cyclotomic_index, read_slot_prime(arguments));
  const std::string modulus = std::to_string(read_plain_modulus(arguments));
  answer.add("slots", fmt::format("{} modulo {}", slots, modulus),
             {{"plain_modulus", modulus}, {"slots", slots}});
}

Answer answer_slots(const EstimateArguments& arguments) {
  allow_only(arguments, "--cyclotomic", {"--plain-modulus", "--log-q", "--security"});
  const Instance instance = read_instance(arguments);
  const Word index = instance.cyclotomic_index.value_or(0);
  Answer answer;
  answer.add("cyclotomic index", std::to_string(index), {{"cyclotomic_index", index}});
  answer.add("ring dimension", std::to_string(instance.problem.dimension),
             {{"ring_dimension", instance.problem.dimension}});
  add_slots(answer, instance, arguments);
  return answer;
}

Answer answer_rings_with_slots(const EstimateArguments& arguments) {
  allow_only(arguments, "--slots", {"--cyclotomic", "--plain-modulus"});
  const Word wanted = read_integer("--slots", arguments.slots.value_or(""), 1, kMaxCyclotomicIndex,
                                   "give the fewest slots that a ring must have");
  const auto [first, last] = read_range(arguments);
  const Word prime = read_slot_prime(arguments);
  const std::string modulus = std::to_string(read_plain_modulus(arguments));

  Answer answer{.json = {{"plain_modulus", modulus}, {"rings", format::Json::array()}},
                .text = fmt::format("{:>9}{:>11}  slots modulo {}\n", "index", "dimension", modulus)};
  for (Word index = first; index <= last; ++index) {
    const Word slots = ring::count_factors(index, prime);
    if (slots < wanted) continue;
    const Word dimension = ring::totient(index);
    answer.json["rings"].push_back(
        {{"cyclotomic_index", index}, {"ring_dimension", dimension}, {"slots", slots}});
    answer.text += fmt::format("{:>9}{:>11}  {}\n", index, dimension, slots);
  }
  return answer;
}

}  // namespace hetool::cli
