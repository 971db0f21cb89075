#include <fmt/format.h>

#include "base/error.h"
#include "estimate/answer.h"
#include "os/output_file.h"
#include "report.h"

namespace hetool::cli {
namespace {

Answer answer(const EstimateArguments& arguments) {
  const auto model = security::Model::parse(arguments.model.value_or("modern"), arguments.cost);
  if (arguments.primes_near || arguments.within) return answer_primes(arguments);
  if (arguments.lattice_dimension) return answer_root_hermite_factor(arguments, model);
  if (arguments.depth) return answer_least_modulus(arguments, model);
  if (arguments.slots) return answer_rings_with_slots(arguments);
  if (arguments.security && arguments.log2_modulus)
    throw Error(ExitCode::bad_input, "expected --log-q or --security, found both",
                "--log-q asks how secure a modulus is, and --security for the largest modulus; give one");
  if (arguments.security) return answer_largest_modulus(arguments, model);
  if (arguments.file || arguments.log2_modulus) return answer_security(arguments, model);
  if (arguments.cyclotomic && !arguments.model && !arguments.cost && !arguments.secret && !arguments.sigma &&
      !arguments.scheme)
    return answer_slots(arguments);
  throw Error(ExitCode::bad_input, "expected a parameter file, --log-q or --security, found none",
              "for example: hetool estimate --ring-dim 4096 --log-q 106");
}

}  // namespace

void Answer::add(std::string_view label, std::string_view line, const format::Json& keys) {
  text += fmt::format("{:<21}{}\n", label, line);
  json.update(keys);
}

void Answer::add_model(const security::Model& model) {
  add("estimated by", model.description(), {{"model", model.name()}, {"cost_model", model.cost_name()}});
}

void Answer::add_instance(const Instance& instance) {
  const security::Problem& problem = instance.problem;
  add("scheme", instance.scheme, {{"scheme", instance.scheme}});
  if (const std::optional<Word> index = instance.cyclotomic_index)
    add("cyclotomic index", std::to_string(*index), {{"cyclotomic_index", *index}});
  add("ring dimension", std::to_string(problem.dimension), {{"ring_dimension", problem.dimension}});
  add("secret", problem.secret.to_string(), {{"secret", problem.secret.to_string()}});
  add("sigma", fmt::format("{}", problem.sigma), {{"sigma", problem.sigma}});
}

void run(const EstimateArguments& arguments, const CommonArguments& common) {
  const Answer result = answer(arguments);
  if (common.json)
    print_report(result.json, true);
  else
    os::OutputFile(std::string(os::kStandardStream)).append(result.text);
}

}  // namespace hetool::cli
