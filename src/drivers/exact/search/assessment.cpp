#include "drivers/exact/search/assessment.h"

#include <map>

#include "drivers/exact/schedule/planner.h"
#include "schedule/splitting.h"

namespace hetool::plan {
namespace {

/// Larger rotation keys than these are made fewer, and used more often. General parameters may never use
/// theirs, but each `eval` has to read them.
constexpr std::size_t kGeneralRotationBytes = std::size_t{16} << 20;
constexpr std::size_t kSpecificRotationBytes = std::size_t{128} << 20;

Parameters with_rotation_keys(ParameterSpec spec, std::size_t primes, std::size_t most_bytes) {
  spec.rotation_primes = primes;
  for (spec.rotation_radix = 2;; spec.rotation_radix *= 2) {
    Parameters parameters(spec, "paramgen");
    const std::size_t limb_bytes = parameters.shape().dimension * kernels::kMaxPrimeBits / 8;
    if (parameters.setting().rotation_key_limbs() * limb_bytes <= most_bytes ||
        spec.rotation_radix == kMaxRotationRadix)
      return parameters;
  }
}

class Assessment {
 public:
  Assessment(const Workload& workload, Parameters parameters)
      : workload_(workload),
        choice_{std::move(parameters)},
        model_(choice_.parameters.setting()),
        fresh_{model_.setting().top_level(), model_.fresh_from_public_key().noise.as_stored()} {
    // A result may be quieter than its inputs, if it is a constant.
    choice_.noisiest = fresh_;
    choice_.budget_bits = model_.budget_bits(fresh_.noise);
    for (const Job& job : workload.work().jobs) add(job);
    choice_.surplus_bits = choice_.budget_bits - workload.budget_bits();
    if (workload.is_general() && workload.work().sums_slots) add_final_total();
    if (workload.is_general() && !workload.pads_with_first_row() && !workload.request().no_sharing)
      add_final_mask();
  }

  /// The most primes of a rotation key that any step uses.
  [[nodiscard]] std::size_t rotation_primes() const { return rotation_primes_; }
  [[nodiscard]] Choice finish() && { return std::move(choice_); }

 private:
  [[nodiscard]] std::size_t batches_for(std::size_t rows) const {
    return divide_rounding_up(rows, choice_.parameters.slots());
  }

  void add(const Job& job) {
    const Circuit& circuit = job.circuit;
    InputEstimates inputs(circuit.inputs().size());
    for (std::size_t port = 0; port < inputs.size(); ++port)
      if (job.encrypted[port])
        inputs[port] =
            columns_.try_emplace(fold_name(circuit.inputs()[port].spec.name), fresh_).first->second;
    // Stacked tables may have a batch for each row.
    Schedule schedule = make_schedule(circuit, inputs, model_, {workload_.request().most_rows()});
    note_rotations(schedule);
    // Each shard adds up its own slots, with the noise of that.
    if (circuit.summary_rows() > 0 && !problem_with_splitting(schedule))
      schedule = make_schedule(circuit, inputs, model_,
                               {workload_.request().most_rows(), workload_.request().most_shards()});
    for (std::size_t port = 0; port < schedule.outputs.size(); ++port) {
      const exact::Estimate& output = columns_[fold_name(circuit.outputs()[port].spec.name)] =
          schedule.outputs[port];
      const double budget = model_.budget_bits(output.noise);
      if (budget >= choice_.budget_bits) continue;
      choice_.budget_bits = budget;
      choice_.noisiest = output;
    }
    note_rotations(schedule);
    choice_.forecasts.push_back(
        forecast(schedule, model_.setting(), batches_for(workload_.request().rows.value_or(1))));
  }

  void note_rotations(const Schedule& schedule) {
    for (const Step& step : schedule.steps)
      if (const auto* sum = std::get_if<op::SumSlots>(&step.operation))
        rotation_primes_ = std::max({rotation_primes_, sum->method.key_primes, sum->method.level + 1});
  }

  /// General parameters have room for a sum over the rows of their deepest result.
  void add_final_total() {
    const ColumnSpec column{"x", {}};
    Circuit circuit("total");
    circuit.set_summary_rows(1);
    circuit.add_output({column, {circuit.add_gate({Gate::Kind::total, circuit.add_input(column)})}});
    const std::size_t batches = batches_for(workload_.request().most_rows());
    const Schedule schedule =
        make_schedule(circuit, {choice_.noisiest}, model_,
                      {batches, std::min(batches, workload_.request().shards.value_or(1))});
    // The further bit is for a sum of two values.
    choice_.surplus_bits = std::min(choice_.surplus_bits, schedule.budget_bits - exact::kMinBudgetBits - 1);
  }

  /// Or for a mask on that result, where its unused slots would show something.
  void add_final_mask() {
    const ColumnSpec column{"x", {}};
    Circuit circuit("mask");
    const Wire rows = circuit.add_input(column)[0];
    circuit.add_output({column, {circuit.add_product(rows, circuit.add_input({"mask", {}})[0])}});
    const Schedule schedule = make_schedule(circuit, {choice_.noisiest, std::nullopt}, model_, {1});
    choice_.surplus_bits = std::min(choice_.surplus_bits, schedule.budget_bits - exact::kMinBudgetBits - 1);
  }

  const Workload& workload_;
  Choice choice_;
  exact::NoiseModel model_;
  exact::Estimate fresh_;
  std::map<std::string, exact::Estimate> columns_;
  std::size_t rotation_primes_ = 0;
};

}  // namespace

Choice assess(const Workload& workload, ParameterSpec spec) {
  if (!workload.work().sums_slots)
    return Assessment(workload, Parameters(std::move(spec), "paramgen")).finish();
  const std::size_t most_bytes = workload.is_general() ? kGeneralRotationBytes : kSpecificRotationBytes;
  std::size_t primes = spec.moduli.size() + spec.special_moduli.size();
  if (!workload.is_general())
    primes = Assessment(workload, with_rotation_keys(spec, primes, most_bytes)).rotation_primes();
  return Assessment(workload, with_rotation_keys(std::move(spec), primes, most_bytes)).finish();
}

}  // namespace hetool::plan
