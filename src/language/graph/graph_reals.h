#pragma once

#include <deque>
#include <map>

#include "language/graph/real_functions.h"

/// Computations on approximate numbers.
namespace hetool::real {

using Id = std::size_t;

struct Term {
  Id node = 0;
  mpq_class weight = 1;

  bool operator==(const Term&) const = default;
  std::strong_ordering operator<=>(const Term& other) const {
    return node != other.node ? node <=> other.node : cmp(weight, other.weight) <=> 0;
  }
};

struct Node {
  enum class Kind {
    /// The value, or the numerator, of the input column `source`.
    input,
    /// The node `source` of the program's graph on integers.
    integer,
    /// `constant` plus the terms. With none, it is a constant.
    linear,
    product,
    /// Over all rows.
    mean,
    function,
    /// Its one term, which is taken to lie in `range`. Someone has to check that.
    assumed,
  };

  Kind kind = Kind::linear;
  std::vector<Term> terms;
  mpq_class constant;
  std::size_t source = 0;
  Function function = Function::inv;

  Interval range;
  bool per_row = false;
  bool encrypted = false;

  [[nodiscard]] bool is_constant() const { return kind == Kind::linear && terms.empty(); }
};

/// Operations on real numbers, each after its operands and each once. Making one folds what is constant, and
/// refuses a range that is too large or that holds a pole. Weights and constants are fractions, so no folding
/// changes a value.
class Graph {
 public:
  [[nodiscard]] const Node& operator[](Id id) const { return nodes_[id]; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }

  Id constant(const mpq_class& value) { return linear({}, value); }
  /// An input or an integer, with all its facts.
  Id leaf(Node node) { return add(std::move(node)); }
  Id linear(const std::vector<Term>& terms, const mpq_class& constant = 0);
  Id product(const std::vector<Id>& factors);
  Id power(Id base, mpz_class exponent);
  Id mean(Id value);
  Id function(Function function, Id argument);
  /// No sum takes it apart, so it is also a value that is computed just once.
  Id assumed(Id value, const Interval& range);
  /// Records what is known of a value's range besides.
  Id narrowed(Id value, const Interval& range);
  /// Less the centre of its range, or a fraction near that.
  Id centred(Id value);

 private:
  struct ByOperation {
    bool operator()(const Node& a, const Node& b) const;
  };

  Id add(Node node);
  void take_steps(std::size_t steps);
  [[nodiscard]] Interval range_of_sum(const std::vector<Term>& terms, const mpq_class& constant) const;
  /// Adds a multiple of a sum term by term, unless that would make too many terms or too long a fraction.
  bool merge(const Term& term, std::map<Id, mpq_class>& weights, mpq_class& constant);

  /// References to them stay valid as it grows.
  std::deque<Node> nodes_;
  std::map<Node, Id, ByOperation> known_;
  std::size_t steps_ = 0;
};

}  // namespace hetool::real
