#include "drivers/ckks/search/workload.h"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/ckks/lower/lowering.h"
#include "drivers/ckks/schedule/precision.h"
#include "search/chain.h"

namespace hetool::plan::reals {
namespace {

/// Follows the columns through a chain of programs.
class Chain {
 public:
  Chain(const Request& request, std::size_t rows, int function_bits, ParameterSpec& purpose)
      : request_(request), purpose_(purpose), target_{function_bits}, scenario_{rows} {
    purpose.circuits.clear();
    for (const Computation& computation : request.circuits) {
      purpose.circuits.push_back(name_of(computation));
      if (circuit_of(computation) != nullptr)
        throw Error(ExitCode::bad_input, purpose.circuits.back() + " works on bits, which CKKS cannot do",
                    "circuits on bits and programs on reals need separate parameters");
      add(std::get<program::Program>(computation));
    }
  }

  /// The most that approximations take of what any output may be off by.
  [[nodiscard]] double share() const { return share_; }
  [[nodiscard]] Scenario finish() && { return std::move(scenario_); }

 private:
  struct Known {
    program::InputColumn column;
    double approximation = 0;
  };

  const Known& column(const std::string& name, const std::optional<ColumnType>& declared) {
    const auto [entry, is_new] = columns_.try_emplace(fold_name(name));
    program::InputColumn& found = entry->second.column;
    if (is_new) {
      found.spec = record_input(name, declared, request_, purpose_);
      found.encoding = found.spec.type.words.size() > 2 ? Encoding{Form::indicators}
                                                        : Encoding::usual(found.spec.type, false);
    }
    if (declared && !program_accepts(*declared, found.spec.type, found.encoding.range(found.spec.type)))
      throw type_mismatch({name, *declared}, found.spec.type, purpose_);
    return entry->second;
  }

  void add(const program::Program& program) {
    std::vector<double> errors;
    const auto find_column = [&](const std::string& name, const std::optional<ColumnType>& declared) {
      const Known& known = column(name, declared);
      errors.push_back(known.approximation);
      return known.column;
    };
    program::Surroundings surroundings{find_column, {scenario_.rows, scenario_.rows}};
    // A built-in takes every column: those of the tables, or else the results of the program before it.
    for (const ColumnSpec& spec :
         scenario_.jobs.empty() ? request_.columns : specs_of(scenario_.jobs.back().circuit.outputs))
      if (spec.type.is_number()) surroundings.numbers.push_back(spec.name);
    const program::Analysis analysis = program::analyse(program, surroundings);
    const Job& job =
        scenario_.jobs.emplace_back(Job{real::lower(analysis, target_), specs_of(analysis.inputs)});

    errors = approximation_errors(job.circuit, errors);
    share_ = std::max(share_, share_taken(job.circuit, errors, request_.precision));
    for (std::size_t index = 0; index < errors.size(); ++index) {
      const real::Output& output = job.circuit.outputs[index];
      columns_[fold_name(output.spec.name)] = {{output.spec, output.encoding}, errors[index]};
    }
  }

  const Request& request_;
  ParameterSpec& purpose_;
  real::Target target_;
  Scenario scenario_;
  std::map<std::string, Known> columns_;
  double share_ = 0;
};

/// A value in [-1, 1], multiplied by another `depth` times.
Job stand_in(std::size_t depth) {
  const ColumnType type = ColumnType::real({-1}, {1});
  Job job{{.name = "products"}, {{"x", type}}};
  std::vector<real::Gate>& gates = job.circuit.gates;
  gates.push_back({.kind = real::Gate::Kind::input});
  for (Wire last = 0; last < std::min(depth, kMaxKeyPrimes); ++last)
    gates.push_back({.terms = {{{0, last}, 1}}, .depth = std::size_t{last} + 1});
  job.circuit.outputs.push_back({{"x", type}, {Form::whole}, {{static_cast<Wire>(gates.size() - 1)}}, 1});
  return job;
}

}  // namespace

Work work_for(const Request& request) {
  Work work{.purpose = {.reals = RealSpec{.precision = request.precision},
                        .plain_moduli = {},
                        .secret = request.secret,
                        .sigma = request.sigma,
                        .first_row_padding = true,
                        .no_sharing = request.no_sharing,
                        .settings = request.settings},
            .is_general = request.circuits.empty()};
  RealSpec& reals = work.purpose.reals.value();
  if (work.is_general) {
    work.scenarios.push_back({request.most_rows(), {stand_in(request.depth)}});
    work.purpose.depth = request.depth;
    reals.product_key = request.depth > 0;
    work.has_means = request.depth > 0 && request.most_rows() > 1;
    return work;
  }

  reals.function_bits = least_function_bits(
      [&](int bits) { return Chain(request, request.most_rows(), bits, work.purpose).share(); });
  for (const std::size_t rows : {request.most_rows(), std::size_t{2}}) {
    if (!work.scenarios.empty() && (!work.has_means || request.most_rows() <= rows)) break;
    work.scenarios.push_back(Chain(request, rows, reals.function_bits, work.purpose).finish());
    for (const Job& job : work.scenarios.back().jobs) {
      work.purpose.depth = std::max(work.purpose.depth, job.circuit.depth());
      reals.product_key = reals.product_key || job.circuit.multiplications() > 0;
      work.has_means = work.has_means || job.circuit.has_means();
    }
  }
  return work;
}

}  // namespace hetool::plan::reals
