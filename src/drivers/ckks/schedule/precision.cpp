#include "drivers/ckks/schedule/precision.h"

#include <algorithm>
#include <cmath>

#include "language/graph/real_functions.h"

namespace hetool::ckks {
namespace {

/// What decoding in fixed point may lose of a value in [-1, 1].
constexpr double kDecodingError = 0x1p-102;
/// What a cell's 33 digits may lose of its size.
constexpr double kDecimalError = 1e-32;

/// A kink takes a level for each bit, so by default its error is accepted, with this much for all the others.
constexpr double kKinkAllowance = 1.25;
/// A cell with a series in it has at least this unit, and no cell that is flooded has to be closer than this.
constexpr double kSeriesCellUnit = 0x1p-4;
constexpr double kClosestFloodedCell = 0x1p-48;

bool accepts_kinks(const Output& output, const Precision& precision) {
  return output.roughness == Output::Roughness::kink && !precision.bits;
}

double allowed_in_cell(const Output& cell, const Precision& precision) {
  const int bits = precision.bits.value_or(precision.default_bits);
  double aim = std::exp2(-std::max(bits, kDefaultPrecision)) * cell.unit.value();
  if (cell.roughness != Output::Roughness::none) aim = std::exp2(-bits) * kSeriesCellUnit;
  return std::min(std::max(aim, precision.for_sharing ? kClosestFloodedCell : 0), cell.limit.value());
}

/// The largest error whose stated error is within `tolerance`.
double error_within(double tolerance, const Precision& precision) {
  const double unit = std::pow(10.0, last_place(tolerance, precision));
  double best = 0;
  for (const double place : {unit, unit / 10, unit / 100})
    best = std::max(best, std::min(place * precision.last_digit_error, tolerance - place / 2));
  return best * (1 - 0x1p-20);
}

}  // namespace

double flood_deviation(const Deviation& deviation, std::size_t opened) {
  return std::sqrt(opened) * std::exp2(rlwe::flood_gain_bits()) * (deviation.noise() + kDecodingError);
}

double wire_error(const Deviation& deviation, const Interval& range) {
  return (deviation.total() + kDecodingError) * range.radius().to_double();
}

double real_error(const Deviation& deviation, const Interval& range, std::size_t opened) {
  return wire_error(deviation, range) +
         kFloodReach * flood_deviation(deviation, opened) * range.radius().to_double() +
         kDecimalError * range.magnitude().to_double();
}

int last_place(double error, const Precision& precision) {
  return decimal_exponent_above(error / precision.last_digit_error);
}

double stated_error(double error, const Precision& precision) {
  return error + Decimal{5, last_place(error, precision) - 1}.value().to_double();
}

double allowed_error(const Output& output, std::size_t wire, const std::optional<Precision>& precision) {
  if (output.limit) return precision ? allowed_in_cell(output, *precision) : *output.limit;
  if (!output.spec.type.is_real() || wire == 1) return kIntegerError;
  const double meaningful = Interval::of(output.spec.type).radius().to_double();
  if (!precision || !output.unit) return meaningful;
  const double tolerance =
      precision->bits ? std::exp2(-*precision->bits) : std::exp2(-precision->default_bits) * *output.unit;
  return std::min(error_within(tolerance, *precision), meaningful);
}

double allowed_beside(double fixed, const Output& output, std::size_t wire,
                      const std::optional<Precision>& precision) {
  const double allowed = allowed_error(output, wire, precision);
  if (!precision || wire == 1 || !accepts_kinks(output, *precision)) return allowed;
  return std::min(std::max(allowed, kKinkAllowance * fixed), allowed_error(output, wire, std::nullopt));
}

double allowed_after_flooding(const ColumnType& type, const Precision& precision) {
  const double meaningful = Interval::of(type).radius().to_double();
  if (precision.for_sharing) return meaningful;
  return std::min(meaningful, precision.bits ? std::exp2(-*precision.bits)
                                             : std::exp2(-kDefaultPrecision) * std::min(1.0, meaningful));
}

std::vector<double> approximation_errors(const Circuit& circuit, const std::vector<double>& inputs) {
  std::vector<double> errors;
  errors.reserve(circuit.gates.size());
  for (const Gate& gate : circuit.gates) {
    double error = gate.kind == Gate::Kind::input ? inputs[gate.source] : gate.slack;
    for (const auto& [term, weight] : gate.terms) {
      const double right = term.right ? errors[*term.right] : 0;
      error += abs(weight).to_double() * (errors[term.left] * (1 + right) + right);
    }
    errors.push_back(std::min(error, 1e10));
  }
  std::vector<double> outputs;
  for (const Output& output : circuit.outputs) {
    double& largest = outputs.emplace_back();
    for (const Wire wire : output.wires[0]) largest = std::max(largest, errors[wire]);
  }
  return outputs;
}

double share_taken(const Circuit& circuit, const std::vector<double>& errors, const Precision& precision) {
  double share = 0;
  for (std::size_t index = 0; index < errors.size(); ++index) {
    const Output& output = circuit.outputs[index];
    const double radius = Interval::of_wire(output.spec.type, output.encoding, 0).radius().to_double();
    share = std::max(
        share, errors[index] * radius /
                   allowed_error(output, 0,
                                 accepts_kinks(output, precision) ? std::nullopt : std::optional(precision)));
  }
  return share;
}

int least_function_bits(const std::function<double(int)>& share) {
  constexpr int kLongestStep = 8;
  for (int bits = 4; bits <= kMaxScaleBits;) {
    const double excess = std::log2(2 * share(bits));
    if (excess <= 0) return bits;
    // A series may already be better than was asked, so the step errs short.
    bits += std::clamp(static_cast<int>(std::min<double>(excess, kLongestStep)), 1, kLongestStep);
  }
  throw language::OutOfReach(ExitCode::bad_input, "its functions cannot be approximated that closely");
}

}  // namespace hetool::ckks
