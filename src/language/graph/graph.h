#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/word.h"
#include "language/graph/real_functions.h"
#include "language/query/query.h"
#include "table/numbers/range.h"

namespace hetool::language {

/// The most operations on a path from an input to a result.
constexpr std::size_t kMaxHeight = 2000;
constexpr std::size_t kMaxNodes = std::size_t{1} << 20;
constexpr std::size_t kMaxRealNodes = std::size_t{1} << 17;
/// Groups repeat a statement, and sums and enumerations are copied, so a short text can stand for any amount
/// of work and memory without making many nodes. A step is a value or a term, or so many bytes of one.
constexpr std::size_t kMaxSteps = std::size_t{1} << 23;
constexpr std::size_t kMaxRealSteps = std::size_t{1} << 22;
constexpr std::size_t kBytesInStep = 32;

using NodeId = std::size_t;

struct Term {
  NodeId node = 0;
  /// A weight in a sum, and an exponent in a product. Only a sum of reals has fractions.
  mpq_class factor = 1;

  [[nodiscard]] const mpz_class& whole_factor() const { return factor.get_num(); }
  bool operator==(const Term&) const = default;
};

/// An operation on mathematical integers, on residues or on real numbers.
struct Node {
  enum class Kind {
    /// Wire `position` of the column `column`: its value, or a fraction's denominator.
    input,
    /// How many rows there are, while that is not known.
    count,
    /// `constant` plus the terms. With none, it is a constant.
    linear,
    product,
    /// The sum over all rows; or with a `position` of 1, the value that they all have.
    total,
    /// Whether its two terms are equal.
    equal,
    /// Pairs of a condition and a value, and then the value for when none holds. At most one condition is 1.
    select,
    /// `width` bits of two's complement, from `position` on.
    slice,
    bit_and,
    bit_or,
    bit_xor,
    /// These give reals, as `input`, `linear` and `product` may. The first takes an integer.
    to_real,
    mean,
    /// With a `width`, a series may miss it by 2^-width, and whoever reads the result has to allow for that.
    function,
    /// Its one term, which is taken to lie in `interval`. Someone has to check that.
    assumed,
  };

  Kind kind = Kind::linear;
  bool is_real = false;
  std::vector<Term> terms;
  mpq_class constant;
  /// The modulus of a residue; 0 for any other number.
  Word modulus = 0;
  std::size_t column = 0;
  std::size_t position = 0;
  std::size_t width = 0;
  bool is_signed = false;
  RealFunction function = RealFunction::inv;

  /// The rest follows from the above. An exact value has `range`, and a real one `interval`.
  Range range;
  Interval interval;
  bool per_row = false;
  bool encrypted = false;
  /// A function of aggregates goes into it that may have no value, as where a divisor is 0. So its interval
  /// says nothing, and it can be computed only in the clear.
  bool is_deferred = false;
  std::size_t height = 0;
  /// Where in the text it was first needed.
  std::size_t place = 0;

  [[nodiscard]] const mpz_class& whole_constant() const { return constant.get_num(); }
  [[nodiscard]] Interval bounds() const { return is_real ? interval : Interval::of(range); }
  /// Whether it is a constant times one other node.
  [[nodiscard]] bool is_multiple() const {
    return kind == Kind::linear && terms.size() == 1 && constant == 0;
  }
  [[nodiscard]] bool is_constant() const { return kind == Kind::linear && terms.empty(); }
};

/// A query's operations, each after its operands and each once. Making one folds what is constant, or
/// what the ranges decide, and refuses what is past a limit. Weights and constants are exact, so no
/// folding changes a value.
class Graph {
 public:
  /// `rows` bounds how many there are. It keeps a reference to the query.
  Graph(const Query& query, const Range& rows);

  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] const Query& query() const { return *query_; }
  [[nodiscard]] NodeId count() const { return count_; }
  [[nodiscard]] NodeId one() const { return one_; }

  /// Sets the place of what is made or refused next.
  void move_to(std::size_t place) { place_ = place; }
  [[nodiscard]] Error error(const std::string& problem, std::string hint) const {
    return query_->error_at(place_, problem, std::move(hint));
  }
  [[nodiscard]] Error too_large(const mpz_class& bits, std::size_t limit) const;
  /// Refuses to go on once there have been too many.
  void take_steps(std::size_t steps, bool on_reals = false);
  /// Refuses now if so many more would be too many.
  void foresee_steps(std::size_t steps, bool on_reals = false) const;
  [[nodiscard]] std::size_t steps(bool on_reals = false) const {
    return (on_reals ? real_work_ : exact_work_).steps;
  }

  NodeId constant(const mpz_class& value, Word modulus = 0) { return linear({}, value, modulus); }
  NodeId input(std::size_t column, std::size_t wire, const Range& range, Word modulus, bool encrypted);
  /// A result is a residue if any operand is one, or if `modulus` says so.
  NodeId linear(const std::vector<Term>& terms, const mpz_class& constant = 0, Word modulus = 0);
  NodeId product(const std::vector<Term>& factors);
  NodeId total(NodeId value);
  /// Makes a summary's value of one that is known to be the same in every row.
  NodeId common(NodeId value);
  /// Records what is known of a value's range besides.
  NodeId narrowed(NodeId value, const Range& range);

  /// These give 0 or 1, and `opposite` takes it.
  NodeId opposite(NodeId condition) { return linear({{condition, -1}}, 1); }
  NodeId equal(NodeId left, NodeId right);
  NodeId less(NodeId left, NodeId right);

  NodeId select(NodeId condition, NodeId then, NodeId otherwise);
  /// For each condition, whether it is the first that holds. The depth is at most logarithmic in their
  /// number.
  std::vector<NodeId> first_of(const std::vector<NodeId>& conditions);
  /// At most one condition holds. `values` has one for each, and then that for when none does.
  NodeId select_among(const std::vector<NodeId>& conditions, const std::vector<NodeId>& values);
  NodeId slice(NodeId value, std::size_t position, std::size_t width, bool is_signed);
  NodeId bitwise(Node::Kind kind, const std::vector<NodeId>& operands);

  /// These give reals. They refuse a range that is too large or that holds a pole.
  NodeId real_constant(const mpq_class& value) { return real_linear({}, value); }
  NodeId real_input(std::size_t column, const Interval& range, bool encrypted);
  NodeId to_real(NodeId integer);
  NodeId real_linear(const std::vector<Term>& terms, const mpq_class& constant = 0);
  NodeId real_product(const std::vector<NodeId>& factors);
  NodeId real_power(NodeId base, mpz_class exponent);
  NodeId mean(NodeId value);
  /// A function of aggregates is deferred where any other would be refused.
  NodeId function(RealFunction function, NodeId argument, bool is_of_aggregates = false);
  /// For a function whose values lie in [-1, 1].
  NodeId rough_function(RealFunction function, NodeId argument, std::size_t bits);
  /// The refusal of a deferred value that each row needs.
  [[nodiscard]] Error deferred_in_rows() const;
  /// No sum takes it apart, so it is also a value that is computed just once.
  NodeId assumed(NodeId value, const Interval& range);
  NodeId real_narrowed(NodeId value, const Interval& range);

 private:
  /// What counts towards the limits.
  struct Work {
    std::size_t nodes = 0;
    std::size_t steps = 0;
  };

  /// A condition that holds just where `subject` lies in `values`.
  struct RangeTest {
    NodeId subject;
    Range values;
  };

  /// Takes the operation and its range, and works out the rest.
  NodeId add(Node node);
  /// Nothing unless the node's range leaves it only one value, which it does not say yet.
  [[nodiscard]] static std::optional<mpq_class> only_value(const Node& node);
  NodeId narrowed_to(NodeId value, const Node& known);
  /// Fills in `sum`, whose operands are merged into it where they are short sums themselves.
  NodeId add_sum(Node sum, const std::vector<Term>& terms);
  [[nodiscard]] Interval interval_of_sum(const std::vector<Term>& terms, const mpq_class& constant) const;
  [[nodiscard]] std::optional<RangeTest> as_range_test(NodeId condition);
  [[nodiscard]] std::optional<std::vector<NodeId>> first_of_range_tests(
      const std::vector<NodeId>& conditions);
  [[nodiscard]] Range range_of_sum(const std::vector<Term>& terms, const mpz_class& constant) const;
  [[nodiscard]] Range range_of_product(const std::vector<Term>& factors) const;

  const Query* query_;
  /// References to them stay valid as it grows.
  std::deque<Node> nodes_;
  /// By the hash of their operation.
  std::unordered_multimap<std::size_t, NodeId> known_;
  std::unordered_map<NodeId, NodeId> squares_;
  std::size_t place_ = 0;
  Work exact_work_;
  Work real_work_;
  NodeId count_;
  NodeId one_;
};

/// A power of a constant could fill the memory, so long fractions are left as operations.
[[nodiscard]] bool can_fold(const mpq_class& a, const mpq_class& b);
/// Nothing if it would be too long.
[[nodiscard]] std::optional<mpq_class> short_fraction(const Real& value);
/// Modulo `modulus`, unless that is 0. Only 0, 1 and -1 may then have an exponent above `kMaxWorkingBits`.
[[nodiscard]] mpz_class power(const mpz_class& base, const mpz_class& exponent, Word modulus);
/// On two's complement of unbounded width.
[[nodiscard]] mpz_class apply_bitwise(Node::Kind kind, const mpz_class& left, const mpz_class& right);
/// What a slice makes of a value.
[[nodiscard]] mpz_class apply_slice(const Node& slice, const mpz_class& value);

}  // namespace hetool::language
