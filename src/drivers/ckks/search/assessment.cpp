#include "drivers/ckks/search/assessment.h"

#include <cmath>
#include <limits>

#include "drivers/ckks/schedule/forecast.h"
#include "drivers/ckks/schedule/precision.h"
#include "schedule/splitting.h"

namespace hetool::plan::reals {
namespace {

/// The tables that may be stacked, each with a batch that is not full.
constexpr std::size_t kPlannedParts = 64;
/// Where the polynomials alone are too far off, it is their weights that need a larger scale.
constexpr double kUnknownShortfall = 4;
/// The errors of the guards of one iteration, one for each input, may take this much of their bound of 1.
constexpr double kGuardShare = 0x1p-6;

class Assessment {
 public:
  Assessment(const Work& work, const Request& request, ParameterSpec spec)
      : work_(work), request_(request), choice_{Parameters(std::move(spec), "paramgen")} {
    choice_.surplus_bits = std::numeric_limits<double>::infinity();
    choice_.spare_levels = choice_.parameters.spec().depth;
    for (const Scenario& scenario : work.scenarios) {
      columns_.clear();
      for (const Job& job : scenario.jobs) add(job, scenario);
    }
  }

  /// The highest level of any mean.
  [[nodiscard]] std::size_t rotation_primes() const { return rotation_primes_; }
  [[nodiscard]] Choice finish() && { return std::move(choice_); }

 private:
  [[nodiscard]] const ckks::Setting& setting() const { return choice_.parameters.real_setting(); }

  /// `opened` is as for `real_error`, and nothing for an integer.
  void require(const Deviation& deviation, const Interval& range, double allowed,
               std::optional<std::size_t> opened = {}) {
    const auto error_of = [&](const Deviation& part) {
      return opened ? real_error(part, range, *opened) : wire_error(part, range);
    };
    const double fixed = error_of({.approximation = deviation.approximation});
    const double noise = error_of(deviation) - fixed;
    choice_.surplus_bits = std::min(
        choice_.surplus_bits, fixed < allowed ? std::log2((allowed - fixed) / noise) : -kUnknownShortfall);
  }

  const ColumnEstimate& column(const ColumnSpec& spec) {
    const auto [entry, is_new] = columns_.try_emplace(fold_name(spec.name));
    if (!is_new) return entry->second;
    const Estimate fresh = fresh_estimate(setting(), false);
    // An integer is encrypted whole only if that leaves it exact with room to spare.
    const bool is_whole = spec.type.is_integer() && spec.type.bits <= kMaxIntegerBits;
    require(fresh.deviation, is_whole ? Interval::of(spec.type) : Interval{0, 1}, kIntegerError / 2);
    return entry->second = ColumnEstimate(std::max(spec.type.bits, spec.type.words.size()), fresh);
  }

  void add(const Job& job, const Scenario& scenario) {
    std::vector<ColumnEstimate> inputs;
    inputs.reserve(job.inputs.size());
    for (const ColumnSpec& spec : job.inputs) inputs.push_back(column(spec));
    const std::size_t batches = std::min(scenario.rows, scenario.rows / setting().slots() + kPlannedParts);
    Schedule schedule = make_schedule(job.circuit, inputs, setting(), {scenario.rows, batches});
    if (job.circuit.summary_rows > 0 && !problem_with_splitting(schedule))
      schedule = make_schedule(job.circuit, inputs, setting(),
                               {scenario.rows, batches, std::min(batches, request_.most_shards())});

    // A table may have any number of rows, whatever an aggregate covers.
    const std::size_t opened = !request_.precision.for_sharing ? 0
                               : job.circuit.summary_rows > 0  ? 1
                                                               : setting().slots();
    const double guard_error = kGuardShare / static_cast<double>(job.inputs.size());
    for (std::size_t index = 0; index < schedule.outputs.size(); ++index) {
      const real::Output& output = job.circuit.outputs[index];
      const ColumnEstimate& wires = columns_[fold_name(output.spec.name)] = schedule.outputs[index];
      for (std::size_t wire = 0; wire < wires.size(); ++wire)
        require(wires[wire].deviation, Interval::of_wire(output.spec.type, output.encoding, wire),
                output.guard != 0 ? guard_error : allowed_error(output, wire, request_.precision),
                output.spec.type.is_real() && wire == 0 ? std::optional(opened) : std::nullopt);
      if (output.guard == 0)
        choice_.spare_levels = std::min(choice_.spare_levels,
                                        (wires[0].level - setting().base_level()) / setting().level_primes());
    }
    for (const Step& step : schedule.steps)
      if (const auto* average = std::get_if<op::Average>(&step.operation))
        rotation_primes_ = std::max(rotation_primes_, average->method.level);
    if (&scenario != work_.scenarios.data()) return;
    Forecast& own = choice_.forecasts.emplace_back(forecast(
        schedule, choice_.parameters, divide_rounding_up(request_.rows.value_or(1), setting().slots())));
    // Each eval checks the keys that it does not use.
    const KeyLayout& keys = choice_.parameters.keys();
    if (!job.circuit.has_means())
      own.file_limbs += keys.rotations.size() * keys.rotation_rows.size() * keys.rotation_basis.size();
  }

  const Work& work_;
  const Request& request_;
  Choice choice_;
  std::map<std::string, ColumnEstimate> columns_;
  std::size_t rotation_primes_ = 0;
};

}  // namespace

Choice assess(const Work& work, const Request& request, ParameterSpec spec) {
  spec.rotation_primes = work.has_means ? spec.moduli.size() : 0;
  Assessment full(work, request, spec);
  if (work.is_general || full.rotation_primes() == spec.rotation_primes) return std::move(full).finish();
  spec.rotation_primes = full.rotation_primes();
  return Assessment(work, request, std::move(spec)).finish();
}

}  // namespace hetool::plan::reals
