#pragma once

#include <map>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "circuit/circuit.h"
#include "compile/integers/weight.h"

namespace hetool::integers {

/// A weighted sum of wires that is not yet a gate, so that later sums and constants can join it.
struct Affine {
  /// By rising wire.
  std::vector<std::pair<Wire, Weight>> terms;
  Weight constant;

  struct Hash {
    /// Since it is not noexcept, a table keeps each hash and does not compute it again.
    std::size_t operator()(const Affine& value) const;
  };

  [[nodiscard]] bool is_constant() const { return terms.empty(); }
  bool operator==(const Affine&) const = default;
  bool operator<(const Affine& other) const {
    return std::tie(constant, terms) < std::tie(other.constant, other.terms);
  }
};

/// Adds gates to a circuit, each once. It knows each wire's depth, and where it can, its value in the slots
/// that hold no row.
class GateBuilder {
 public:
  struct Term {
    const Affine* value;
    Weight weight = 1;
  };

  /// Wires are taken modulo `modulus`: 2 for a circuit on bits, or 0 while the primes are not chosen.
  GateBuilder(const std::string& name, const mpz_class& modulus, std::size_t most_gates);

  [[nodiscard]] Circuit& circuit() { return circuit_; }
  [[nodiscard]] bool is_on_bits() const { return circuit_.is_on_bits(); }

  /// Refuses to go on if so many more gates would be too many.
  void require_room(std::size_t gates) const;
  [[nodiscard]] std::vector<Affine> add_input(const ColumnSpec& spec, const Encoding& encoding);
  [[nodiscard]] Affine constant(const mpz_class& value) const {
    return {.constant = Weight(value).reduced(modulus_)};
  }
  [[nodiscard]] Affine sum(std::span<const Term> terms, const Weight& constant = 0);
  [[nodiscard]] Affine sum(std::initializer_list<Term> terms, const Weight& constant = 0) {
    return sum(std::span(terms), constant);
  }
  [[nodiscard]] Affine multiply(const Affine& left, const Affine& right);
  /// Over all slots.
  [[nodiscard]] Affine total(const Affine& value);
  /// `mask` times the value. Where it can, it puts the mask on a shallower factor, where it costs no depth.
  [[nodiscard]] Affine masked(const Affine& value, const Affine& mask);
  [[nodiscard]] Wire wire_of(const Affine& value);

  /// From then on it records the ranges of the wires that make up bits, for a scheme that has to scale them.
  void keep_ranges() { ranges_.emplace(); }
  /// The value is 0 or 1.
  void note_bit(const Affine& value);
  [[nodiscard]] std::optional<Range> range_of(Wire wire) const;

  /// The most products on a path to it.
  [[nodiscard]] std::size_t depth(const Affine& value) const;
  /// Its value in the slots that hold no row, if that is public.
  [[nodiscard]] std::optional<Weight> padding(const Affine& value) const;

  /// Joins the two shallowest until one is left, as in a Huffman code, which gives the least depth.
  template <typename Join>
  [[nodiscard]] Affine join_all(const std::vector<Affine>& items, Join join) {
    std::multimap<std::size_t, Affine> by_depth;
    const auto put = [&](const Affine& item) {
      by_depth.emplace(item.is_constant() ? 0 : depth(item) + 1, item);
    };
    const auto take = [&by_depth] { return std::move(by_depth.extract(by_depth.begin()).mapped()); };
    for (const Affine& item : items) put(item);
    while (by_depth.size() > 1) {
      const Affine first = take();
      put(join(first, take()));
    }
    return take();
  }

 private:
  struct Facts {
    std::size_t depth = 0;
    std::optional<Weight> padding;
  };

  Wire add_gate(Gate gate, Facts facts);
  Wire product_of(Wire left, Wire right);
  /// The wire, and the factor, whose product is the value less its constant.
  std::pair<Wire, Weight> core_of(const Affine& value);

  Circuit circuit_;
  Weight modulus_;
  std::size_t most_gates_;
  /// By wire.
  std::vector<Facts> facts_;
  /// No entry is ever removed, and freeing a million one by one would take a fifth of the time.
  std::pmr::monotonic_buffer_resource entries_;
  std::pmr::unordered_map<Affine, Wire, Affine::Hash> sums_{&entries_};
  /// By both operands in one word.
  std::pmr::unordered_map<Word, Wire> products_{&entries_};
  std::map<Wire, Wire> totals_;
  std::optional<std::map<Wire, Range>> ranges_;
};

}  // namespace hetool::integers
