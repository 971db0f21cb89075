#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "language/interpret/interpreter.h"

namespace hetool::language {
namespace {

using NodeKind = Node::Kind;

/// The error has to be so far below the last digit.
constexpr double kSpareBits = 10;

/// The finest place that the error leaves right.
double finest_place(const Ball& cell) {
  return std::ceil((cell.error_bits() + kSpareBits) * std::log10(2.0));
}

bool has_all_digits(const Ball& cell) {
  return !cell.is_missing() && finest_place(cell) <= cell.last_place();
}

/// Only the root of a difference that is 0 may still lack digits, and all of those are zeros.
Decimal printed(const Ball& cell, const std::string& name) {
  if (cell.is_missing()) return Decimal::missing();
  if (abs(cell.value()) > kLargestReal / 2)
    throw Error(ExitCode::wrong_result,
                fmt::format("the result \"{}\" is larger than {}, the limit", name, kLargestReal / 2),
                "scale it down");
  if (finest_place(cell) > -kLeastDecimals)
    throw Error(ExitCode::wrong_result,
                fmt::format("the result \"{}\" magnifies roundings too much for {} bits", name, kCarefulBits),
                "write it with fewer differences of nearly equal numbers");
  return Decimal::of(cell.value(), static_cast<int>(std::max<double>(cell.last_place(), finest_place(cell))))
      .shortest();
}

}  // namespace

void Interpreter::compute_real(NodeId id, std::size_t row) {
  const Node& node = analysis_->graph[id];
  Ball& value = reals_[id].value();
  const auto operand = [&](std::size_t index) -> const Ball& {
    return reals_[node.terms[index].node].value();
  };
  switch (node.kind) {
    case NodeKind::input:
      return value.assign(Decimal::unpack(inputs_[node.column].value(row)));
    case NodeKind::to_real:
      return value.assign(mpq_class(integers_[node.terms[0].node]));
    case NodeKind::linear:
      value.assign(node.constant);
      for (std::size_t index = 0; index < node.terms.size(); ++index)
        value.add(operand(index), node.terms[index].factor, scratch_);
      return;
    case NodeKind::product:
      value = operand(0);
      for (std::size_t index = 1; index < node.terms.size(); ++index) value.multiply(operand(index));
      return;
    case NodeKind::function:
      return (value = operand(0)).apply(node.function);
    default:
      // An assumption that fails is refused later, and until then no value may grow without bound.
      (value = operand(0)).clamp(node.interval);
  }
}

Real Interpreter::real(NodeId id) const {
  const std::optional<Ball>& ball = reals_[id];
  return ball ? ball->value() : Real(integers_[id]);
}

Real Interpreter::real_scalar(NodeId node) {
  compute_scalars({node});
  return real(node);
}

std::optional<Ball> Interpreter::ball_of(const OutputColumn& output, std::size_t which) const {
  Ball cell = reals_[output.values[which]].value();
  if (output.denominators.empty()) return cell;
  const mpz_class& denominator = integers_[output.denominators[which]];
  if (denominator == 0) return std::nullopt;
  cell.scale(mpq_class(1) / denominator);
  return cell;
}

Decimal Interpreter::real_cell(const OutputColumn& output, std::size_t row) {
  const std::size_t which = analysis_->summary_rows > 0 ? row : 0;
  std::optional<Ball> cell = ball_of(output, which);
  if (cell && !has_all_digits(*cell)) {
    if (!careful_) careful_ = std::make_unique<Interpreter>(*analysis_, inputs_, rows_, kCarefulBits);
    std::vector<NodeId> wanted{output.values[which]};
    if (!output.denominators.empty()) wanted.push_back(output.denominators[which]);
    careful_->for_each_row(wanted, row - which, 1, [](std::size_t /*row*/) {});
    cell.emplace(careful_->ball_of(output, which).value());
  }
  return cell ? printed(*cell, output.spec.name) : Decimal::missing();
}

}  // namespace hetool::language
