#include "drivers/exact/search/workloads.h"

#include <fmt/format.h>

#include <map>

#include "drivers/exact/lower/behind_cipher.h"
#include "drivers/exact/lower/lowering.h"
#include "search/chain.h"

namespace hetool::plan {
namespace {

/// Follows the columns through a chain of circuits, for one plaintext modulus or, with 0, for any odd ones.
class Chain {
 public:
  Chain(const Request& request, Word modulus, const std::set<std::string>& bit_columns)
      : request_(request), modulus_(modulus), target_{modulus, bit_columns}, wanted_bits_(bit_columns) {
    work_.purpose.plain_moduli = {modulus == 0 ? kDefaultPlainModulus : modulus};
    work_.purpose.bit_columns.assign(bit_columns.begin(), bit_columns.end());
    if (modulus == 0) work_.exact_bits = 1;
  }

  /// Those that it was given, and any others that the programs turned out to need bit by bit.
  [[nodiscard]] const std::set<std::string>& wanted_bits() const { return wanted_bits_; }
  [[nodiscard]] bool uses_residues() const { return uses_residues_; }
  [[nodiscard]] Work finish() && { return std::move(work_); }

  void add(const Computation& computation, const Circuit* alternative) {
    work_.purpose.circuits.push_back(name_of(computation));
    if (alternative == nullptr) return add_program(std::get<program::Program>(computation));
    if (modulus_ != 2)
      throw Error(ExitCode::bad_input,
                  fmt::format("{} works on bits, so its plaintext modulus is 2", alternative->name()),
                  "leave out --plain-modulus");
    for (const Port& port : alternative->inputs()) {
      const ColumnType& found = column(port.spec.name, port.spec.type).spec.type;
      if (!circuit_accepts(port.spec.type, found)) throw type_mismatch(port.spec, found, work_.purpose);
    }
    add_job({*alternative, std::vector(alternative->inputs().size(), true)});
  }

 private:
  struct Known {
    ColumnSpec spec;
    Encoding encoding;
    std::size_t depth = 0;
    bool is_fresh = true;
  };

  /// An earlier circuit's, or else one that someone encrypts.
  const Known& column(const std::string& name, const std::optional<ColumnType>& type) {
    if (const auto known = columns_.find(fold_name(name)); known != columns_.end()) return known->second;
    const ColumnSpec spec = record_input(name, type, request_, work_.purpose);
    Known fresh{spec, modulus_ == 2
                          ? Encoding{}
                          : Encoding::usual(spec.type, target_.bit_columns.contains(fold_name(name)))};
    // An input may be wider than a modulus that is given, as in mod(x). Its bits always fit.
    if (!work_.exact_bits && overflow_of(fresh.encoding.widest_wire(spec.type), modulus_)) {
      fresh.encoding = {Form::bits};
      wanted_bits_.insert({fold_name(name), fold_name(without_label(name))});
    }
    make_room(fresh.spec, fresh.encoding);
    return columns_[fold_name(name)] = std::move(fresh);
  }

  void make_room(const ColumnSpec& spec, const Encoding& encoding) {
    const Range range = encoding.widest_wire(spec.type);
    if (work_.exact_bits) {
      work_.exact_bits = std::max(*work_.exact_bits, bit_length(range.size() - 1));
    } else if (const std::optional<std::string> overflow = overflow_of(range, modulus_)) {
      throw Error(ExitCode::wrong_result,
                  fmt::format("{}: \"{}\" {}", work_.purpose.circuits.back(), spec.name, *overflow),
                  "give a larger --plain-modulus, or none if no column has the type mod; mod(x) wraps round "
                  "on purpose");
    }
  }

  void add_program(const program::Program& program) {
    const auto find_column = [this](const std::string& name, const std::optional<ColumnType>& declared) {
      const Known& known = column(name, declared);
      if (declared && !program_accepts(*declared, known.spec.type, known.encoding.range(known.spec.type)))
        throw type_mismatch({name, *declared}, known.spec.type, work_.purpose);
      return program::InputColumn{known.spec, known.encoding};
    };
    const program::Analysis analysis =
        program::analyse(program, {find_column, {1, request_.most_rows()}, work_.purpose.plain_moduli[0]});
    for (program::NodeId node = 0; node < analysis.graph.size(); ++node)
      uses_residues_ = uses_residues_ || analysis.graph[node].modulus != 0;

    program::Lowered lowered = program::lower(analysis, target_);
    for (const std::size_t input : lowered.lacking_bits) {
      const ColumnSpec& spec = analysis.inputs[input].spec;
      if (spec.type.is_fraction()) throw program::lacks_bits(spec, program);
      wanted_bits_.insert({fold_name(spec.name), fold_name(without_label(spec.name))});
    }
    Job job{std::move(lowered.circuit)};
    for (const program::PortSource& source : lowered.sources)
      job.encrypted.push_back(source.input.has_value());
    add_job(std::move(job));
  }

  void add_job(Job job) {
    const std::size_t own_ports = job.encrypted.size();
    if (!request_.transcipher.empty() && modulus_ == 2) {
      std::vector<bool> is_uploaded(own_ports);
      for (std::size_t port = 0; port < own_ports; ++port)
        is_uploaded[port] =
            job.encrypted[port] && columns_.at(fold_name(job.circuit.inputs()[port].spec.name)).is_fresh;
      put_behind_cipher(job, request_, is_uploaded, work_.purpose.inputs);
    }
    const Circuit& circuit = job.circuit;
    std::vector<std::optional<std::size_t>> input_depths(circuit.inputs().size());
    for (std::size_t port = 0; port < input_depths.size(); ++port)
      if (job.encrypted[port])
        input_depths[port] =
            port < own_ports ? columns_.at(fold_name(circuit.inputs()[port].spec.name)).depth : 0;
    const std::vector<std::size_t> depths = circuit.output_depths(input_depths);
    for (std::size_t port = 0; port < depths.size(); ++port) {
      const Port& output = circuit.outputs()[port];
      make_room(output.spec, output.encoding);
      columns_[fold_name(output.spec.name)] = {output.spec, output.encoding, depths[port], false};
      work_.purpose.depth = std::max(work_.purpose.depth, depths[port]);
    }
    work_.sums_slots = work_.sums_slots || circuit.has_totals();
    work_.jobs.push_back(std::move(job));
  }

  const Request& request_;
  Word modulus_;
  program::Target target_;
  std::set<std::string> wanted_bits_;
  bool uses_residues_ = false;
  std::map<std::string, Known> columns_;
  Work work_;
};

/// Columns start whole. Those that a program cannot use so become bits, which may ask the same of the
/// columns that they are made from. `circuits` has a null for each program.
Work follow_chain(const Request& request, const std::vector<const Circuit*>& circuits, Word modulus) {
  for (std::set<std::string> bit_columns;;) {
    Chain chain(request, modulus, bit_columns);
    for (std::size_t index = 0; index < circuits.size(); ++index)
      chain.add(request.circuits[index], circuits[index]);
    if (modulus == 0 && chain.uses_residues())
      modulus = kDefaultPlainModulus;
    else if (chain.wanted_bits() == bit_columns)
      return std::move(chain).finish();
    bit_columns = chain.wanted_bits();
  }
}

}  // namespace

std::size_t Work::multiplications() const {
  std::size_t total = 0;
  for (const Job& job : jobs) total += job.circuit.multiplications();
  return total;
}

std::vector<Work> ways_to_run(const Request& request) {
  std::vector<std::vector<Circuit>> alternatives;
  std::vector<const Circuit*> shallowest;
  for (const Computation& computation : request.circuits) {
    const bool is_program = circuit_of(computation) == nullptr;
    shallowest.push_back(is_program ? nullptr
                                    : &alternatives.emplace_back(alternatives_of(computation)).back());
  }

  std::vector<Work> ways;
  if (!alternatives.empty()) {
    const Word modulus = request.plain_modulus.value_or(2);
    // In a chain, each `eval` has to leave the next as much as it can.
    if (shallowest.size() > 1) return {follow_chain(request, shallowest, modulus)};
    for (const Circuit& circuit : alternatives[0]) ways.push_back(follow_chain(request, {&circuit}, modulus));
    return ways;
  }
  ways.push_back(follow_chain(request, shallowest, request.plain_modulus.value_or(0)));
  if (!request.transcipher.empty() && !request.plain_modulus) {
    if (ways[0].sums_slots) refuse_cipher("it adds over rows, and bits can only be added within a row");
    if (!ways[0].exact_bits) refuse_cipher("it has the type mod, which would need --plain-modulus 2");
    return {follow_chain(request, shallowest, 2)};
  }
  if (!ways[0].exact_bits || ways[0].sums_slots) return ways;
  try {
    ways.push_back(follow_chain(request, shallowest, 2));
  } catch (const Error&) {
    // It has a fraction, or too many gates; whole integers remain.
    return ways;
  }
  return ways;
}

}  // namespace hetool::plan
