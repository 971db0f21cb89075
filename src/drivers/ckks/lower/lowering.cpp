#include "drivers/ckks/lower/lowering.h"

#include <algorithm>
#include <deque>
#include <map>

#include "drivers/ckks/lower/absolute_value.h"
#include "drivers/ckks/lower/approximation.h"
#include "drivers/ckks/lower/bit_gates.h"
#include "drivers/ckks/lower/drift.h"
#include "drivers/ckks/lower/series.h"
#include "schemes/ckks/parameters.h"

namespace hetool::ckks {
namespace {

using Kind = language::Node::Kind;

/// A value that is always smaller than 2^this counts as 0, since a scale for it could overflow.
constexpr long kNegligibleExponent = -100000;
/// No precision then says how close other functions have to be, so they are well within the error of a kink.
constexpr int kBitsBesideKinks = 14;

bool is_negligible(const language::Node& node) {
  return !node.is_constant() && node.interval.magnitude() < Real::scaled(1, kNegligibleExponent);
}

Real nearest(const mpq_class& fraction) { return {fraction, MPFR_RNDN}; }

class Lowering {
 public:
  Lowering(const language::Analysis& analysis, const Target& target)
      : analysis_(analysis),
        target_(target),
        circuit_{.name = analysis.graph.query().origin, .summary_rows = analysis.summary_rows},
        builder_(circuit_, analysis.finish.has_value()),
        uses_(analysis.graph.size()),
        values_(analysis.graph.size()),
        roughness_(analysis.graph.size()),
        drifts_(analysis.graph.size()) {}

  Circuit run() && {
    for (const language::OutputColumn& output : analysis_.outputs)
      for (const language::NodeId id : output.values) uses_[id] += output.spec.type.is_real() ? 1 : 0;
    for (language::NodeId id = uses_.size(); id-- > 0;)
      if (uses_[id] > 0 && analysis_.graph[id].encrypted && !is_negligible(analysis_.graph[id]))
        for (const language::Term& term : analysis_.graph[id].terms)
          uses_[term.node] += analysis_.graph[term.node].is_real ? 1 : 0;
    for (language::NodeId id = 0; id < uses_.size(); ++id)
      has_kinks_ = has_kinks_ || (uses_[id] > 0 && analysis_.graph[id].encrypted &&
                                  analysis_.graph[id].function == language::RealFunction::abs);
    for (language::NodeId id = 0; id < uses_.size(); ++id) {
      if (uses_[id] == 0) continue;
      if (is_negligible(analysis_.graph[id])) {
        const Real most = Real::scaled(1, kNegligibleExponent);
        values_[id] = {.slack = most, .range = {-most, most}};
        continue;
      }
      if (has_kinks_) drifts_[id] = drift_of(analysis_.graph, analysis_.graph[id], drifts_);
      values_[id] = make(id);
      note_roughness(id);
      values_[id].range = values_[id].range.within(widened(analysis_.graph[id].interval, drifts_[id]));
      if (uses_[id] > 1) values_[id] = builder_.settled(values_[id]);
    }
    for (const language::OutputColumn& output : analysis_.outputs)
      output.tolerances.empty() ? add_output(output) : add_cells(output);
    return std::move(circuit_);
  }

 private:
  void note_roughness(language::NodeId id) {
    const language::Node& node = analysis_.graph[id];
    if (node.encrypted && node.kind == Kind::function && node.width == 0)
      roughness_[id] =
          node.function == language::RealFunction::abs ? Output::Roughness::kink : Output::Roughness::series;
    for (const language::Term& term : node.terms)
      roughness_[id] = std::max(roughness_[id], roughness_[term.node]);
  }

  Pending make(language::NodeId id) {
    const language::Node& node = analysis_.graph[id];
    if (node.is_deferred)
      throw analysis_.graph.query().error_at(node.place,
                                             "this may have no value, so only decrypt can compute it",
                                             "keep hex strings and residues out of this program");
    if (!node.encrypted) return public_value(id);
    std::vector<Builder::Term> terms;
    terms.reserve(node.terms.size());
    for (const language::Term& term : node.terms)
      terms.push_back({&values_[term.node], nearest(term.factor)});
    switch (node.kind) {
      case Kind::input:
        return input_wire(node.column, 0);
      case Kind::to_real:
        return integer(node.terms[0].node);
      case Kind::product:
        return multiply_all(terms);
      case Kind::mean:
        return builder_.mean(*terms[0].value);
      case Kind::function:
        return function(id, *terms[0].value);
      default:
        return builder_.sum(terms, nearest(node.constant));
    }
  }

  Pending public_value(language::NodeId id) {
    const language::Node& node = analysis_.graph[id];
    if (node.is_constant()) return builder_.sum({}, nearest(node.constant));
    // Before there are tables, only a function of constants is public, and its range is as narrow as can be.
    if (!node.per_row) return builder_.sum({}, target_.scalar ? target_.scalar(id) : node.bounds().centre());
    return builder_.leaf({.kind = Gate::Kind::clear,
                          .source = id,
                          .range = node.bounds(),
                          .masked = target_.public_padding == Padding::zero});
  }

  const Pending& input_wire(std::size_t column, std::size_t wire) {
    const auto [entry, is_new] = inputs_.try_emplace({column, wire});
    const language::InputColumn& input = analysis_.inputs[column];
    if (is_new)
      entry->second = builder_.leaf({.kind = Gate::Kind::input,
                                     .source = column,
                                     .wire = wire,
                                     .range = Interval::of_wire(input.spec.type, input.encoding, wire),
                                     .padding = input.padding});
    return entry->second;
  }

  /// The two shallowest first, which gives the least depth.
  Pending multiply_all(const std::vector<Builder::Term>& factors) {
    std::multimap<std::size_t, Pending> by_depth;
    const auto put = [&](const Pending& value) { by_depth.emplace(builder_.depth(value.terms), value); };
    const auto take = [&by_depth] { return std::move(by_depth.extract(by_depth.begin()).mapped()); };
    for (const Builder::Term& factor : factors) put(*factor.value);
    while (by_depth.size() > 1) {
      const Pending first = take();
      put(builder_.multiply(first, take()));
    }
    return take();
  }

  Pending function(language::NodeId id, Pending argument) {
    const language::Node& node = analysis_.graph[id];
    if (const Real& drift = drifts_[node.terms[0].node];
        drift > 0 && node.function == language::RealFunction::sqrt) {
      argument = builder_.sum({{&argument}}, drift);
      argument.range = argument.range.within({0, argument.range.highest});
    }
    const Interval values = language::image(node.function, argument.range);
    if (values.is_single()) return builder_.sum({}, values.lowest);
    const bool is_rough = node.width > 0;
    // A root near 0 has a kink of its own, and cannot be had that closely.
    const bool is_raised = has_kinks_ && !target_.fits_kinks;
    const int least_bits = !is_raised                                      ? 0
                           : node.function == language::RealFunction::sqrt ? kBitsBesideKinks / 2
                                                                           : kBitsBesideKinks;
    const int bits = is_rough ? static_cast<int>(node.width) : std::max(target_.function_bits, least_bits);
    const Real tolerance = values.radius() * Real::scaled(1, -bits);
    const Approximation approximation =
        node.function == language::RealFunction::abs
            ? approximate_absolute(argument.range,
                                   target_.fits_kinks ? std::optional(tolerance) : std::nullopt)
            : approximate(node.function, argument.range, tolerance);
    Pending result =
        chebyshev_series(builder_, builder_.normalised(argument, argument.range), approximation.coefficients);
    const bool is_kink = node.function == language::RealFunction::abs;
    if (!is_rough) (is_kink ? drifts_[id] : result.slack) += approximation.error;
    result.range = is_rough || is_kink ? widened(values, approximation.error) : values;
    return result;
  }

  /// As an output has it.
  [[nodiscard]] Pending with_drift(language::NodeId id) const {
    Pending value = values_[id];
    value.slack += drifts_[id];
    return value;
  }

  const Pending& integer(language::NodeId id) {
    if (const auto known = integers_.find(id); known != integers_.end()) return known->second;
    const language::Node& node = analysis_.graph[id];
    Pending value = node.encrypted ? make_integer(id) : public_value(id);
    value.range = value.range.within(Interval::of(node.range));
    // A total that is a cell needs no gate of its own.
    return integers_[id] = node.kind == Kind::total && analysis_.finish ? value : builder_.settled(value);
  }

  Pending make_integer(language::NodeId id) {
    const language::Node& node = analysis_.graph[id];
    if (node.kind == Kind::input) return integer_input(node);
    if (node.kind != Kind::linear && node.kind != Kind::product && node.kind != Kind::total &&
        node.kind != Kind::select) {
      if (!bits_)
        bits_.emplace(analysis_, target_, builder_,
                      [this](std::size_t column, std::size_t wire) { return input_wire(column, wire); });
      return bits_->value(id);
    }
    std::vector<Builder::Term> terms;
    terms.reserve(node.terms.size());
    for (const language::Term& term : node.terms)
      terms.push_back({&integer(term.node), nearest(term.factor)});
    if (node.kind == Kind::linear) return builder_.sum(terms, nearest(node.constant));
    if (node.kind == Kind::product) return integer_product(node);
    if (node.kind == Kind::total) {
      const Pending mean = builder_.mean(*terms[0].value);
      return builder_.sum({{&mean, Real(analysis_.graph[analysis_.graph.count()].range.highest)}});
    }
    std::deque<Pending> gains;
    std::vector<Builder::Term> sum;
    for (std::size_t arm = 0; arm + 1 < terms.size(); arm += 2)
      sum.push_back({&gains.emplace_back(
          builder_.multiply(*terms[arm].value, builder_.sum({terms[arm + 1], {terms.back().value, -1}})))});
    sum.push_back(terms.back());
    return builder_.sum(sum);
  }

  Pending integer_product(const language::Node& node) {
    std::deque<Pending> squares;
    std::vector<Builder::Term> factors;
    for (const language::Term& term : node.terms) {
      const Pending* square = &integer(term.node);
      for (mpz_class exponent = term.whole_factor(); exponent != 0; exponent >>= 1) {
        if (mpz_odd_p(exponent.get_mpz_t()) != 0) factors.push_back({square});
        if (exponent > 1) square = &squares.emplace_back(builder_.multiply(*square, *square));
      }
    }
    return multiply_all(factors);
  }

  Pending integer_input(const language::Node& node) {
    const language::InputColumn& input = analysis_.inputs[node.column];
    if (input.encoding.form == Form::whole) return input_wire(node.column, node.position);
    std::vector<Builder::Term> terms;
    terms.reserve(input.encoding.wires(input.spec.type));
    for (std::size_t wire = 0; wire < input.encoding.wires(input.spec.type); ++wire)
      terms.push_back({&input_wire(node.column, wire), input.encoding.form == Form::bits
                                                           ? Real::scaled(1, static_cast<long>(wire))
                                                           : Real(wire + 1)});
    if (input.spec.type.is_signed()) terms.back().weight = -terms.back().weight;
    return builder_.sum(terms);
  }

  void add_cells(const language::OutputColumn& column) {
    for (std::size_t cell = 0; cell < column.values.size(); ++cell) {
      const language::NodeId id = column.values[cell];
      circuit_.outputs.push_back({.spec = column.spec,
                                  .encoding = {Form::cells},
                                  .wires = {{builder_.cell_of(with_drift(id))}},
                                  .unit = column.tolerances[cell].unit,
                                  .roughness = roughness_[id],
                                  .limit = column.tolerances[cell].limit});
    }
  }

  void add_output(const language::OutputColumn& column) {
    const ColumnType& type = column.spec.type;
    const language::InputColumn* passed = analysis_.passed_input(column);
    const Form form =
        result_form(type, false, passed != nullptr ? std::optional(passed->encoding.form) : std::nullopt,
                    any_plaintexts());
    Output& output = circuit_.outputs.emplace_back(Output{.spec = column.spec,
                                                          .encoding = analysis_.encoding_of(column, form),
                                                          .unit = column.unit,
                                                          .guard = column.guard});
    for (const language::NodeId id : column.values)
      output.roughness = std::max(output.roughness, roughness_[id]);
    std::vector<std::vector<const Pending*>> wires(output.encoding.wires(type));
    std::deque<Pending> reals;
    if (form != Form::whole) {
      for (std::size_t wire = 0; wire < wires.size(); ++wire)
        wires[wire] = {&input_wire(analysis_.graph[column.values[0]].column, wire)};
    } else {
      if (!type.is_real() && !type.is_fraction() && type.bits > kMaxIntegerBits)
        throw analysis_.graph.too_large(type.bits, kMaxIntegerBits);
      for (const language::NodeId id : column.values)
        wires[0].push_back(type.is_real() ? &reals.emplace_back(with_drift(id)) : &integer(id));
      if (wires.size() == 2)
        for (const language::NodeId id : column.denominators) wires[1].push_back(&integer(id));
    }
    for (std::size_t wire = 0; wire < wires.size(); ++wire) {
      std::vector<Wire>& gates = output.wires.emplace_back();
      for (const Pending* value : wires[wire])
        gates.push_back(builder_.wire_of(*value, Interval::of_wire(type, output.encoding, wire)));
    }
    if (circuit_.summary_rows == 0) settle_padding(output);
  }

  void settle_padding(Output& output) {
    const auto padding = [&] {
      PaddingFacts facts;
      for (const std::vector<Wire>& gates : output.wires)
        facts = facts.shared_with(circuit_.gates[gates[0]].padding);
      return facts;
    };
    if (target_.hides_padding && !padding().is_harmless()) {
      circuit_.masks_outputs = true;
      for (std::vector<Wire>& gates : output.wires)
        if (!circuit_.gates[gates[0]].padding.is_public) gates[0] = builder_.masked(gates[0]);
    }
    output.padding = padding();
  }

  const language::Analysis& analysis_;
  const Target& target_;
  Circuit circuit_;
  Builder builder_;
  /// These four are for the nodes that are reals. Integers are made when they are first needed.
  std::vector<std::size_t> uses_;
  std::vector<Pending> values_;
  std::vector<Output::Roughness> roughness_;
  std::vector<Real> drifts_;
  std::map<language::NodeId, Pending> integers_;
  std::optional<BitGates> bits_;
  bool has_kinks_ = false;
  std::map<std::pair<std::size_t, std::size_t>, Pending> inputs_;
};

}  // namespace

Circuit lower(const language::Analysis& analysis, const Target& target) {
  return Lowering(analysis, target).run();
}

}  // namespace hetool::ckks
