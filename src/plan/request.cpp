#include "plan/request.h"

#include <fmt/format.h>

#include <map>

#include "plan/primes.h"
#include "ring/catalogue.h"
#include "rns/primes.h"
#include "schemes/bfv/noise_model.h"

namespace hetool::plan {
namespace {

/// No chain of moduli has this many bits, so a deeper request is refused before it is planned.
constexpr std::size_t kDeepestStandIn = kMaxKeyPrimes * kernels::kMaxPrimeBits;
/// General parameters leave a bit at each level for adding two values, and this for longer sums and
/// constants.
constexpr double kReserveBits = 8;

[[noreturn]] void refuse(std::string_view flag, const std::string& problem, const std::string& hint = {}) {
  throw Error(ExitCode::bad_input, fmt::format("{}: {}", flag, problem), hint);
}

void check_plaintext(const Request& request) {
  if (request.type && request.type->bits > kMaxIntegerBits)
    refuse("--type",
           fmt::format("expected at most {} bits, found {}", kMaxIntegerBits, request.type->to_string()));
  const std::optional<std::string> problem = problem_with_plain_modulus(request.plain_modulus);
  if (!problem) return;
  const std::optional<Word> nearest = rns::least_prime_from(request.plain_modulus, 2);
  refuse("--plain-modulus", *problem,
         fmt::format("slots need a prime{}; --type uN chooses primes that keep integers of N bits exact",
                     nearest ? fmt::format(", and the next is {}", *nearest) : ""));
}

/// The columns that someone encrypts, and the depth of the whole chain.
void describe_chain(const std::vector<Circuit>& circuits, ParameterSpec& spec) {
  struct Known {
    ColumnType type;
    std::size_t depth = 0;
  };
  std::map<std::string, Known> columns;
  for (const Circuit& circuit : circuits) {
    spec.circuits.push_back(circuit.name());
    std::vector<std::size_t> depths;
    for (const Port& port : circuit.inputs()) {
      const auto [earlier, is_new] = columns.try_emplace(fold_name(port.spec.name), Known{port.spec.type});
      if (is_new) spec.inputs.push_back(port.spec);
      if (earlier->second.type != port.spec.type)
        throw Error(
            ExitCode::bad_input,
            fmt::format("{} takes \"{}\" as {}, but in the circuits before it that is {}", circuit.name(),
                        port.spec.name, port.spec.type.to_string(), earlier->second.type.to_string()),
            "make separate parameters for circuits that do not feed one another");
      depths.push_back(earlier->second.depth);
    }
    depths = circuit.output_depths(depths);
    for (std::size_t port = 0; port < depths.size(); ++port) {
      const ColumnSpec& output = circuit.outputs()[port].spec;
      columns[fold_name(output.name)] = {output.type, depths[port]};
      spec.depth = std::max(spec.depth, depths[port]);
    }
  }
}

}  // namespace

Workload::Workload(const Request& request)
    : request_(&request),
      purpose_{.secret = request.secret, .sigma = request.sigma, .settings = request.settings} {
  if (const auto problem = problem_with_sigma(request.sigma)) refuse("--sigma", *problem);
  if (request.circuits.empty()) {
    check_plaintext(request);
    stand_in_.push_back(squarings(std::min(request.depth, kDeepestStandIn)));
    purpose_.plain_moduli = {request.plain_modulus};
    purpose_.depth = request.depth;
  } else {
    describe_chain(request.circuits, purpose_);
  }
  if (std::ranges::none_of(rings(),
                           [&request](const ring::RingShape& shape) { return request.allows(shape); }))
    refuse(request.ring_dimension ? "--ring-dim" : "--cyclotomic",
           fmt::format("there is no ring for {}",
                       request.ring_dimension.value_or(request.cyclotomic_index.value_or(0))),
           describe_rings(purpose_.plain_moduli[0]));
}

double Workload::budget_bits() const {
  return bfv::kMinBudgetBits + (stand_in_.empty() ? 0 : kReserveBits + static_cast<double>(purpose_.depth));
}

const std::vector<ring::RingShape>& Workload::rings() const {
  return ring::rings_for(purpose_.plain_moduli[0]);
}

std::vector<std::vector<Word>> Workload::plaintext_choices(const ring::RingShape& shape) const {
  if (!request_->type) return {purpose_.plain_moduli};
  return plain_primes_for(request_->type->bits, shape.prime_step);
}

Circuit squarings(std::size_t count) {
  const ColumnSpec column{"x", {}};
  Circuit circuit("squarings");
  Wire x = circuit.add_input(column)[0];
  for (std::size_t step = 0; step < count; ++step) x = circuit.add_product(x, x);
  circuit.add_output({column, {x}});
  return circuit;
}

}  // namespace hetool::plan
