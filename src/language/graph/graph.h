#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "language/query/query.h"
#include "table/numbers/range.h"

namespace hetool::program {

/// The most operations on a path from an input to a result.
constexpr std::size_t kMaxHeight = 2000;
constexpr std::size_t kMaxNodes = std::size_t{1} << 20;
/// Groups repeat a statement, and sums and enumerations are copied, so a short text can stand for any amount
/// of work and memory without making many nodes. A step is a value or a term, or so many bytes of one.
constexpr std::size_t kMaxSteps = std::size_t{1} << 23;
constexpr std::size_t kBytesInStep = 32;

using NodeId = std::size_t;

struct Term {
  NodeId node = 0;
  /// A weight in a sum, and an exponent in a product.
  mpz_class factor = 1;

  bool operator<(const Term& other) const {
    return std::tie(node, factor) < std::tie(other.node, other.factor);
  }
};

/// An operation on mathematical integers, or on residues.
struct Node {
  enum class Kind {
    /// Wire `position` of the column `column`: its value, or a fraction's denominator.
    input,
    /// How many rows there are, while that is not known.
    count,
    /// `constant` plus the terms. With none, it is a constant.
    linear,
    product,
    /// Over all rows.
    total,
    /// Of two terms.
    equal,
    /// The second term if the first is 1, and the third if it is 0.
    select,
    /// `width` bits of two's complement, from `position` on.
    slice,
    bit_and,
    bit_or,
    bit_xor,
  };

  Kind kind = Kind::linear;
  std::vector<Term> terms;
  mpz_class constant;
  /// Of a residue; 0 for an integer.
  Word modulus = 0;
  std::size_t column = 0;
  std::size_t position = 0;
  std::size_t width = 0;
  bool is_signed = false;

  /// What follows from the above.
  Range range;
  bool per_row = false;
  bool encrypted = false;
  std::size_t height = 0;
  /// Where in the text it was first needed.
  std::size_t place = 0;

  [[nodiscard]] bool is_constant() const { return kind == Kind::linear && terms.empty(); }
};

/// A program's operations, each after its operands and each once. Making one folds what is constant, or
/// what the ranges decide, and refuses what is past a limit.
class Graph {
 public:
  /// `rows` bounds how many there are. It keeps a reference to the program.
  Graph(const Program& program, const Range& rows);

  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] const Program& program() const { return *program_; }
  [[nodiscard]] NodeId count() const { return count_; }
  [[nodiscard]] NodeId one() const { return one_; }

  /// Sets the place of what is made or refused next.
  void move_to(std::size_t place) { place_ = place; }
  [[nodiscard]] Error error(const std::string& problem, std::string hint) const {
    return program_->error_at(place_, problem, std::move(hint));
  }
  [[nodiscard]] Error too_large(const mpz_class& bits, std::size_t limit) const;
  /// Refuses to go on once there have been too many.
  void take_steps(std::size_t steps);

  NodeId constant(const mpz_class& value, Word modulus = 0) { return linear({}, value, modulus); }
  NodeId input(std::size_t column, std::size_t wire, const Range& range, Word modulus, bool encrypted);
  /// A result is a residue if any operand is one, or if `modulus` says so.
  NodeId linear(const std::vector<Term>& terms, const mpz_class& constant = 0, Word modulus = 0);
  NodeId product(const std::vector<Term>& factors);
  NodeId total(NodeId value);
  /// Records what is known of a value's range besides.
  NodeId narrowed(NodeId value, const Range& range);

  /// These give 0 or 1, and `opposite` takes it.
  NodeId opposite(NodeId condition) { return linear({{condition, -1}}, 1); }
  NodeId equal(NodeId left, NodeId right);
  NodeId less(NodeId left, NodeId right);

  NodeId select(NodeId condition, NodeId then, NodeId otherwise);
  NodeId slice(NodeId value, std::size_t position, std::size_t width, bool is_signed);
  NodeId bitwise(Node::Kind kind, const std::vector<NodeId>& operands);

 private:
  struct ByOperation {
    bool operator()(const Node& a, const Node& b) const;
  };

  /// Takes the operation and its range, and works out the rest.
  NodeId add(Node node);
  [[nodiscard]] Range range_of_sum(const std::vector<Term>& terms, const mpz_class& constant) const;
  [[nodiscard]] Range range_of_product(const std::vector<Term>& factors) const;
  [[nodiscard]] Range range_of_bitwise(const Node& node) const;

  const Program* program_;
  /// References to them stay valid as it grows.
  std::deque<Node> nodes_;
  std::map<Node, NodeId, ByOperation> known_;
  std::size_t place_ = 0;
  std::size_t steps_ = 0;
  NodeId count_;
  NodeId one_;
};

/// Modulo `modulus`, unless that is 0. Only 0, 1 and -1 may then have an exponent above `kMaxWorkingBits`.
[[nodiscard]] mpz_class power(const mpz_class& base, const mpz_class& exponent, Word modulus);
/// On two's complement of unbounded width.
[[nodiscard]] mpz_class apply_bitwise(Node::Kind kind, const mpz_class& left, const mpz_class& right);
/// What a slice makes of a value.
[[nodiscard]] mpz_class apply_slice(const Node& slice, const mpz_class& value);

}  // namespace hetool::program
