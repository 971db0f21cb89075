#include "drivers/ckks/gates.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <variant>

#include "drivers/ckks/run/runner.h"
#include "drivers/ckks/schedule/precision.h"
#include "schedule/splitting.h"
#include "schemes/ckks/parameters.h"

namespace hetool::ckks {
namespace {

/// Where the polynomials alone are too far off, it is their weights that need a larger scale.
constexpr double kUnknownShortfall = 4;
/// The errors of the guards of one iteration, one for each input, may take this much of their bound of 1.
constexpr double kGuardShare = 0x1p-6;

language::Analysis with_kept_columns(const compile::Job& job) {
  language::Analysis analysis = job.analysis.value();
  // A kept column is one more input, and one more output at whatever precision it has.
  for (const language::InputColumn& column : job.kept)
    analysis.add_output(column.spec.name, 0, {analysis.add_input(column)}).unit = std::nullopt;
  return analysis;
}

/// For the shards of a summary after the first.
void drop_constants(Schedule& plan) {
  // Here a constant may also serve the batches, so it is dropped where it meets a total.
  const std::vector<bool> follows = schedule::follows_totals(plan.steps);
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    Step& step = plan.steps[index];
    if (auto* store = std::get_if<op::Store>(&step.operation)) store->is_zero = !follows[index];
    if (!follows[index]) continue;
    const auto keep_totals = [&](std::vector<mpz_class>& weights) {
      for (std::size_t term = 0; term < weights.size(); ++term)
        if (!follows[step.inputs[term]]) weights[term] = 0;
    };
    if (auto* pack = std::get_if<op::Pack>(&step.operation)) keep_totals(pack->weights);
    if (auto* combine = std::get_if<op::Combine>(&step.operation)) {
      combine->constant = 0;
      keep_totals(combine->weights);
    }
  }
}

compile::Reads reads_of(const Schedule& plan, const Parameters& parameters, std::size_t rotation_primes) {
  compile::Reads reads{.public_bytes = public_bytes(plan, parameters.slots())};
  for (const Step& step : plan.steps) {
    if (const auto* load = std::get_if<op::Load>(&step.operation))
      reads.wires.emplace(load->input, load->wire);
    if (step.prepares_key()) reads.add_product_key(parameters);
  }
  for (const std::size_t exponent : parameters.keys().rotations)
    reads.key_rows[KeyPurpose::rotation(exponent)] = context_of(parameters).rows(rotation_primes).size();
  return reads;
}

class RealGates final : public compile::Gates {
 public:
  RealGates(Circuit circuit, std::shared_ptr<PublicSide> side)
      : circuit_(std::move(circuit)), side_(std::move(side)) {}

  [[nodiscard]] Size size() const override { return {circuit_.multiplications(), circuit_.depth()}; }

  [[nodiscard]] Digest digest() const override {
    Hasher hasher;
    hasher.add_bytes(circuit_.digest());
    // Only the text says what a public column is made of.
    if (std::ranges::count(circuit_.gates, Gate::Kind::clear, &Gate::kind) > 0)
      hasher.add_text(side_->analysis.graph.query().text);
    return hasher.finish();
  }

  [[nodiscard]] std::vector<PaddingFacts> padding() const override {
    std::vector<PaddingFacts> facts;
    std::ranges::transform(circuit_.outputs, std::back_inserter(facts), &Output::padding);
    if (circuit_.has_cells()) facts.resize(1);
    return facts;
  }

  [[nodiscard]] compile::Plan schedule(const Parameters& parameters, const compile::StoredInputs& inputs,
                                       const compile::Demands& demands) const override {
    const Context& context = context_of(parameters);
    std::vector<ColumnEstimate> estimates;
    estimates.reserve(inputs.size());
    for (const StoredColumn* column : inputs)
      estimates.push_back(column != nullptr ? estimate_of(context, *column).value() : ColumnEstimate());
    const auto steps = std::make_shared<Schedule>(make_schedule(circuit_, estimates, context, demands));

    compile::Plan plan{.surplus_bits = std::numeric_limits<double>::infinity(),
                       .forecast = forecast(*steps, parameters, demands.timed_batches),
                       .sections = steps->sections,
                       .problem_with_splitting = schedule::problem_with_splitting<op::Prepare>(*steps)};
    const bool are_cells = circuit_.has_cells();
    const bool is_joint = parameters.crypto().parties.has_value();
    for (ColumnEstimate wires : steps->outputs) {
      const std::size_t index = plan.outputs.size();
      const Output& output = circuit_.outputs[index];
      const ColumnEstimate computed = wires;
      if (demands.floods &&
          (!demands.may_pass_on(parameters, output.spec.name) || wires[0].level == context.base_level())) {
        std::vector<rlwe::Flood> floods =
            add_floods(context, wires, are_cells, parameters.floods(demands.shards));
        if (!is_joint) plan.floods[index] = std::move(floods);
      }
      plan.outputs
          .emplace_back(stored_column(context, output.spec, output.encoding, is_joint ? computed : wires))
          .guard = output.guard;
      plan.outputs.back().is_flooded = plan.floods.contains(index);
      for (std::size_t wire = 0; wire < wires.size(); ++wire) {
        const Deviation& deviation = wires[wire].deviation;
        judge(are_cells ? circuit_.outputs[wire] : output, are_cells ? 0 : wire,
              !are_cells && (circuit_.summary_rows > 0 || demands.rows == 1)
                  ? in_mean_of_slots(context, deviation)
                  : deviation,
              inputs.size(), demands, plan);
      }
    }
    for (const Step& step : steps->steps)
      plan.rotation_primes = std::max(plan.rotation_primes, step.rotation_level());
    plan.reads = [steps, parameters, primes = plan.rotation_primes] {
      return reads_of(*steps, parameters, primes);
    };
    plan.run = [this, steps](const engine::Run& run) {
      if (run.destination.lacks_constants()) drop_constants(*steps);
      run_schedule(circuit_, *steps, side_->interpreter, run);
    };
    return plan;
  }

 private:
  /// The surplus is by how many bits the scale could be smaller. A guard has to keep within its share of
  /// that, but is judged in earnest only when it is decrypted.
  void judge(const Output& output, std::size_t wire, const Deviation& deviation, std::size_t inputs,
             const compile::Demands& demands, compile::Plan& plan) const {
    const std::optional<Precision>& precision = demands.precision;
    const bool is_real = output.spec.type.is_real() && wire == 0;
    const Interval range = Interval::of_wire(output.spec.type, output.encoding, wire);
    const std::size_t opened = !precision || !precision->for_sharing ? 0
                               : circuit_.has_cells()                ? circuit_.summary_rows
                               : circuit_.summary_rows > 0           ? 1
                                                                     : demands.most_rows_in_batch;
    const auto error_of = [&](const Deviation& part, std::size_t values) {
      return is_real ? real_error(part, range, values) : wire_error(part, range);
    };
    const double fixed = error_of({.approximation = deviation.approximation}, opened);
    const double allowed = allowed_beside(fixed, output, wire, precision);

    const double aim = output.guard != 0 ? kGuardShare / static_cast<double>(inputs) : allowed;
    plan.surplus_bits = std::min(
        plan.surplus_bits,
        fixed < aim ? std::log2((aim - fixed) / (error_of(deviation, opened) - fixed)) : -kUnknownShortfall);

    const double error = error_of(deviation, output.unit ? opened : 0);
    if (error <= output.limit.value_or(allowed) || !plan.problems.empty()) return;
    if (output.limit) {
      plan.problems.emplace_back(
          ExitCode::wrong_result,
          fmt::format("these keys are too imprecise for the sums and means of {}", circuit_.name),
          fmt::format("make parameters for it with hetool paramgen --circuit and --rows {}", demands.rows));
      return;
    }
    const double bits = std::floor(-std::log2(stated_error(error, precision.value_or(Precision{}))));
    const std::string shards = demands.shards > 1 ? fmt::format(" --shards {}", demands.shards) : "";
    plan.problems.emplace_back(
        ExitCode::wrong_result,
        fmt::format("the result \"{}\" may be off by {:.2g}, where {} allows {:.2g}", output.spec.name, error,
                    is_real ? precision ? "its precision" : "its range" : "an exact integer", allowed),
        fmt::format("make parameters with hetool paramgen --circuit for it and for all before it{}{}{}",
                    circuit_.has_means() ? fmt::format(", with --rows {}{}", demands.rows, shards) : "",
                    is_real && precision && bits >= 0 ? fmt::format("; or accept --precision {}", bits) : "",
                    circuit_.masks_outputs ? compile::kMaskHint : ""));
  }

  Circuit circuit_;
  std::shared_ptr<PublicSide> side_;
};

}  // namespace

PublicSide::PublicSide(const compile::Job& job)
    : analysis(with_kept_columns(job)),
      interpreter(analysis, job.tables.value().clear_inputs(), job.tables.value().rows.rows()),
      target{0, [this](language::NodeId id) { return interpreter.real_scalar(id); },
             [this](language::NodeId id) { return interpreter.scalar(id); }, job.tables->public_padding,
             job.tables->hides_padding} {}

std::shared_ptr<const compile::Gates> gates_of(Circuit circuit, std::shared_ptr<PublicSide> side) {
  return std::make_shared<const RealGates>(std::move(circuit), std::move(side));
}

}  // namespace hetool::ckks
