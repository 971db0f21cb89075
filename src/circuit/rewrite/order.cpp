#include "circuit/rewrite/order.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

namespace hetool::rewrite {
namespace {

/// The thicknesses of the slices that are tried, in levels.
constexpr std::array<std::size_t, 8> kThicknesses{1, 3, 6, 12, 20, 36, 64, 128};

/// For each gate, a number above those of its operands.
using Levels = std::vector<std::size_t>;

/// Who reads whom among the live gates, each pair once.
struct Dependencies {
  explicit Dependencies(const Circuit& circuit)
      : operands(circuit.gates().size()),
        readers(operands.size()),
        is_output(operands.size()),
        earliest(operands.size()) {
    const std::vector<bool> is_live = circuit.live_gates();
    for (Wire gate = 0; gate < operands.size(); ++gate) {
      if (!is_live[gate]) continue;
      live.push_back(gate);
      std::vector<Wire>& own = operands[gate] = circuit.gates()[gate].operands;
      // What takes longest goes first, while little else is held (Sethi and Ullman 1970).
      std::ranges::sort(own, {}, [&](Wire operand) { return std::pair(~earliest[operand], operand); });
      own.erase(std::unique(own.begin(), own.end()), own.end());
      for (const Wire operand : own) readers[operand].push_back(gate);
      if (!own.empty()) earliest[gate] = earliest[own[0]] + 1;
      level_count = std::max(level_count, earliest[gate] + 1);
    }
    latest.assign(operands.size(), level_count - 1);
    for (std::size_t gate = readers.size(); gate-- > 0;)
      for (const Wire reader : readers[gate]) latest[gate] = std::min(latest[gate], latest[reader] - 1);
    for (const Port& port : circuit.outputs())
      for (const Wire wire : port.wires) is_output[wire] = true;
  }

  std::vector<Wire> live;
  std::vector<std::vector<Wire>> operands;
  std::vector<std::vector<Wire>> readers;
  std::vector<bool> is_output;
  /// The lowest and the highest that each gate can have, among as few levels as there can be.
  Levels earliest;
  Levels latest;
  std::size_t level_count = 1;
};

struct Order {
  std::vector<Wire> gates;
  /// The most wires alive at once. An input lives from its first use, and an output only while gates read it.
  std::size_t peak = 0;
};

/// Computes goals one after another, each depth first. In between, any gate that frees a wire runs at once.
class Scheduler {
 public:
  explicit Scheduler(const Dependencies& graph)
      : graph_(graph), is_done_(graph.operands.size()), missing_(is_done_.size()), unread_(is_done_.size()) {
    for (const Wire gate : graph.live) {
      missing_[gate] = graph.operands[gate].size();
      unread_[gate] = graph.readers[gate].size();
    }
  }

  Order schedule(const std::vector<Wire>& goals) && {
    std::vector<std::pair<Wire, std::size_t>> path;
    for (const Wire goal : goals)
      for (path.emplace_back(goal, 0); !path.empty();) {
        auto& [gate, next_operand] = path.back();
        if (is_done_[gate])
          path.pop_back();
        else if (missing_[gate] == 0)
          run_with_followers(gate);
        else
          path.emplace_back(Wire{graph_.operands[gate][next_operand++]}, 0);
      }
    return std::move(order_);
  }

 private:
  void run_with_followers(Wire first) {
    for (due_.push_back(first); !due_.empty();) {
      const Wire gate = due_.back();
      due_.pop_back();
      if (!is_done_[gate]) run(gate);
    }
  }

  void run(Wire gate) {
    is_done_[gate] = true;
    order_.gates.push_back(gate);
    order_.peak = std::max(order_.peak, ++alive_);
    if (unread_[gate] == 0) --alive_;
    for (const Wire operand : graph_.operands[gate]) {
      if (--unread_[operand] == 0) --alive_;
      if (unread_[operand] != 1) continue;
      const Wire last =
          *std::ranges::find_if(graph_.readers[operand], [this](Wire one) { return !is_done_[one]; });
      if (missing_[last] == 0) due_.push_back(last);
    }
    for (const Wire reader : graph_.readers[gate])
      if (--missing_[reader] == 0 && takes_no_room(reader)) due_.push_back(reader);
  }

  [[nodiscard]] bool takes_no_room(Wire gate) const {
    return unread_[gate] == 0 ||
           std::ranges::any_of(graph_.operands[gate], [this](Wire operand) { return unread_[operand] == 1; });
  }

  const Dependencies& graph_;
  std::vector<bool> is_done_;
  /// For each gate, the operands and the readers that have not run.
  std::vector<std::size_t> missing_;
  std::vector<std::size_t> unread_;
  std::vector<Wire> due_;
  std::size_t alive_ = 0;
  Order order_;
};

/// For each level, the computed wires that lead from below it to a gate on it or above.
std::vector<std::ptrdiff_t> widths_at(const Dependencies& graph, const Levels& levels) {
  std::vector<std::ptrdiff_t> widths(graph.level_count + 1);
  for (const Wire gate : graph.live) {
    if (graph.operands[gate].empty()) continue;
    std::size_t last_use = levels[gate];
    for (const Wire reader : graph.readers[gate]) last_use = std::max(last_use, levels[reader]);
    ++widths[levels[gate] + 1];
    --widths[last_use + 1];
  }
  widths.pop_back();
  std::partial_sum(widths.begin(), widths.end(), widths.begin());
  return widths;
}

/// Cuts the circuit where it is narrow, into slices of `thickness` to three times as many levels, and lists
/// what each hands on. A slice that is a cipher's round holds little more than its state. Thin ones would
/// begin all S-boxes before they end any, and thick ones all rounds.
std::vector<Wire> goals_of_slices(const Dependencies& graph, const Levels& levels, std::size_t thickness) {
  const std::vector<std::ptrdiff_t> widths = widths_at(graph, levels);
  std::vector<std::size_t> slices(widths.size());
  for (std::size_t border = thickness; border < widths.size(); border += thickness) {
    const auto band = std::span(widths).subspan(border, std::min(widths.size() - border, 2 * thickness));
    border += std::ranges::min_element(band) - band.begin();
    slices[border] = 1;
  }
  std::partial_sum(slices.begin(), slices.end(), slices.begin());
  const auto slice = [&](Wire gate) { return slices[levels[gate]]; };

  std::vector<Wire> goals;
  for (const Wire gate : graph.live) {
    const auto is_later = [&](Wire reader) { return slice(reader) > slice(gate); };
    const bool hands_on = !graph.operands[gate].empty() && std::ranges::any_of(graph.readers[gate], is_later);
    if (hands_on || graph.is_output[gate]) goals.push_back(gate);
  }
  std::ranges::stable_sort(goals, {}, slice);
  return goals;
}

/// The order as it is given, which its author may have chosen with care.
Order given_order(const Dependencies& graph) {
  Order order{graph.live};
  std::size_t alive = 0;
  for (const Wire gate : graph.live) {
    if (graph.operands[gate].empty()) continue;
    for (const Wire operand : graph.operands[gate])
      if (graph.operands[operand].empty() && graph.readers[operand].front() == gate) ++alive;
    order.peak = std::max(order.peak, ++alive);
    if (graph.readers[gate].empty()) --alive;
    for (const Wire operand : graph.operands[gate])
      if (graph.readers[operand].back() == gate) --alive;
  }
  return order;
}

}  // namespace

Circuit in_frugal_order(const Circuit& any) {
  const Dependencies graph(any);
  Order best = given_order(graph);
  const auto consider = [&](const std::vector<Wire>& goals) {
    Order order = Scheduler(graph).schedule(goals);
    if (order.peak < best.peak) best = std::move(order);
  };

  std::vector<Wire> as_given = graph.live;
  std::erase_if(as_given, [&](Wire gate) { return graph.operands[gate].empty() && !graph.is_output[gate]; });
  consider(as_given);
  consider(goals_of_slices(graph, graph.latest, graph.level_count));
  for (const std::size_t thickness : kThicknesses)
    if (thickness < graph.level_count)
      for (const Levels* levels : {&graph.earliest, &graph.latest})
        consider(goals_of_slices(graph, *levels, thickness));

  // Inputs stay, used or not. Their place costs nothing, since each is loaded at its first use.
  std::vector<Wire> order;
  for (const Port& port : any.inputs()) order.insert(order.end(), port.wires.begin(), port.wires.end());
  for (const Wire gate : best.gates)
    if (any.gates()[gate].kind != Gate::Kind::input) order.push_back(gate);
  return any.reordered(order);
}

}  // namespace hetool::rewrite
