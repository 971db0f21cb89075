#include "circuit/program/lowering.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace hetool::program {
namespace {

using Kind = Expression::Kind;

/// A weighted sum of wires that is not yet a gate, so that later sums and constants can join it.
struct Value {
  std::map<Wire, mpz_class> terms;
  mpz_class constant;
  /// Of a residue; 0 for an integer.
  Word modulus = 0;
  /// While it is a column just as it came in.
  std::optional<ColumnType> type;

  bool operator<(const Value& other) const {
    return std::tie(terms, constant, modulus) < std::tie(other.terms, other.constant, other.modulus);
  }
};

void reduce(mpz_class& number, Word modulus) {
  if (modulus != 0) number = mpz_fdiv_ui(number.get_mpz_t(), modulus);
}

/// total += factor term.
void add_to(Value& total, const Value& term, const mpz_class& factor) {
  total.modulus = std::max(total.modulus, term.modulus);
  reduce(total.constant += factor * term.constant, total.modulus);
  for (const auto& [wire, weight] : term.terms) {
    mpz_class& sum = total.terms[wire];
    reduce(sum += factor * weight, total.modulus);
    if (sum == 0) total.terms.erase(wire);
  }
}

class Lowering {
 public:
  Lowering(const Program& program, const FindColumn& find_column)
      : program_(program), find_column_(find_column), circuit_(program.origin, Circuit::Wires::integers) {}

  Circuit lower() && {
    for (const Statement& statement : program_.statements) {
      Value value = evaluate(statement.value);
      if (statement.is_output) add_output(statement, value);
      names_[fold_name(statement.name)] = std::move(value);
    }
    return std::move(circuit_);
  }

 private:
  struct WireFacts {
    std::size_t depth = 0;
    /// Of no meaning for a residue.
    Range range;
  };

  void add_output(const Statement& statement, const Value& value) {
    if (find_port(circuit_.outputs(), statement.name) != nullptr)
      throw program_.error_at(statement.offset, fmt::format("\"{}\" is an output already", statement.name),
                              "begin the earlier statement with let, or choose another name");
    if (circuit_.outputs().size() == kMaxColumns)
      throw program_.error_at(statement.offset, fmt::format("a table has at most {} columns", kMaxColumns),
                              "begin a statement with let to keep it out of the result");
    const bool is_residue = value.modulus != 0;
    const ColumnType type =
        is_residue ? ColumnType::residue(value.modulus) : value.type.value_or(range_of(value).type());
    if (type.bits > kMaxIntegerBits) throw too_large(statement.offset, type.bits, kMaxIntegerBits);
    circuit_.add_output(
        {{statement.name, type}, {wire_of(value)}, is_residue ? Range::of(type) : range_of(value)});
  }

  [[nodiscard]] Error too_large(std::size_t offset, std::size_t bits, std::size_t limit) const {
    return program_.error_at(offset, fmt::format("this may need {} bits, and the limit is {}", bits, limit),
                             "give the columns narrower types, or the type mod if wrapping round is meant");
  }

  Value evaluate(const Expression& expression) {
    if (expression.kind == Kind::number) return {.constant = expression.number};
    if (expression.kind == Kind::name) return look_up(expression);
    std::vector<Value> operands;
    operands.reserve(expression.operands.size());
    for (const Expression& operand : expression.operands) {
      operands.push_back(evaluate(operand));
      if (operands.back().type && operands.back().type->kind == ColumnType::Kind::hex)
        throw program_.error_at(operand.offset, "a hex string is not a number", "give the column a type uN");
    }
    if (expression.kind == Kind::product) return multiply_all(std::move(operands), expression);
    if (expression.kind == Kind::power) return power(std::move(operands[0]), expression);
    Value total;
    for (const Value& operand : operands) add_to(total, operand, expression.kind == Kind::negation ? -1 : 1);
    return checked(std::move(total), expression);
  }

  Value look_up(const Expression& name) {
    const auto [entry, is_new] = names_.try_emplace(fold_name(name.name));
    if (!is_new) return entry->second;
    const InputColumn column = find_column_(name);
    if (column.type.bits > kMaxIntegerBits) throw too_large(name.offset, column.type.bits, kMaxIntegerBits);
    const Wire wire = circuit_.add_whole_input({name.name, column.type}, column.range);
    facts_.push_back({0, column.range});
    return entry->second = {{{wire, 1}}, 0, column.type.modulus, column.type};
  }

  [[nodiscard]] Value checked(Value value, const Expression& place) const {
    std::size_t bits = value.modulus != 0 ? 0 : range_of(value).type().bits;
    for (const auto& term : value.terms) bits = std::max(bits, mpz_sizeinbase(term.second.get_mpz_t(), 2));
    if (bits > kMaxWorkingBits) throw too_large(place.offset, bits, kMaxWorkingBits);
    return value;
  }

  Value power(Value base, const Expression& place) {
    std::vector<Value> factors{{.constant = 1, .modulus = base.modulus}};
    for (mpz_class rest = place.number; rest != 0;) {
      if (mpz_odd_p(rest.get_mpz_t()) != 0) factors.push_back(base);
      rest >>= 1;
      if (rest != 0) base = checked(multiply(base, base), place);
    }
    return multiply_all(std::move(factors), place);
  }

  /// The two shallowest factors first, as in a Huffman code. Constants come last: they cost no depth.
  Value multiply_all(std::vector<Value> factors, const Expression& place) {
    Value scale{.constant = 1};
    for (const Value& factor : factors) scale.modulus = std::max(scale.modulus, factor.modulus);
    std::multimap<std::size_t, Value> by_depth;
    for (Value& factor : factors) {
      factor.modulus = scale.modulus;
      if (factor.terms.empty())
        scale = checked(multiply(scale, factor), place);
      else
        by_depth.emplace(depth_of(factor), std::move(factor));
    }
    const auto take = [&by_depth] { return std::move(by_depth.extract(by_depth.begin()).mapped()); };
    while (by_depth.size() > 1 && scale.constant != 0) {
      const Value first = take();
      Value product = checked(multiply(first, take()), place);
      by_depth.emplace(depth_of(product), std::move(product));
    }
    return by_depth.empty() ? scale : checked(multiply(scale, take()), place);
  }

  /// Both have one modulus. If either is a constant, the left one is.
  Value multiply(const Value& left, const Value& right) {
    Value result{.modulus = left.modulus};
    if (left.terms.empty()) {
      add_to(result, right, left.constant);
      return result;
    }
    const auto [a, b] = std::minmax({wire_of(left), wire_of(right)});
    const auto [entry, is_new] = products_.try_emplace({a, b, result.modulus});
    if (is_new) {
      entry->second = circuit_.add_product(a, b);
      Range range;
      if (result.modulus == 0) range = a == b ? facts_[a].range.squared() : facts_[a].range * facts_[b].range;
      facts_.push_back({std::max(facts_[a].depth, facts_[b].depth) + 1, range});
    }
    result.terms[entry->second] = 1;
    return result;
  }

  Wire wire_of(const Value& value) {
    if (value.terms.size() == 1 && value.terms.begin()->second == 1 && value.constant == 0)
      return value.terms.begin()->first;
    const auto [entry, is_new] = sums_.try_emplace(value);
    if (!is_new) return entry->second;
    Gate gate{.kind = Gate::Kind::sum, .constant = value.constant};
    for (const auto& [wire, weight] : value.terms) gate.add_term(wire, weight);
    facts_.push_back({depth_of(value), range_of(value)});
    return entry->second = circuit_.add_gate(std::move(gate));
  }

  [[nodiscard]] Range range_of(const Value& value) const {
    Range range{value.constant, value.constant};
    for (const auto& [wire, weight] : value.terms) range = range + facts_[wire].range * Range{weight, weight};
    return range;
  }

  [[nodiscard]] std::size_t depth_of(const Value& value) const {
    std::size_t depth = 0;
    for (const auto& term : value.terms) depth = std::max(depth, facts_[term.first].depth);
    return depth;
  }

  const Program& program_;
  const FindColumn& find_column_;
  Circuit circuit_;
  /// By wire.
  std::vector<WireFacts> facts_;
  std::map<std::string, Value> names_;
  std::map<Value, Wire> sums_;
  std::map<std::tuple<Wire, Wire, Word>, Wire> products_;
};

}  // namespace

Circuit lower_to_integers(const Program& program, const FindColumn& find_column) {
  return Lowering(program, find_column).lower();
}

}  // namespace hetool::program
