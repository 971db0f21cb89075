#pragma once

#include "drivers/exact/schedule/dataflow.h"

/// Finds the words in a dataflow on bits: gates that differ only by a rotation of all their operands.
namespace hetool::exact {

/// Bit i of a gate reads bit i + shift of this word, modulo the size of a word.
struct WordOperand {
  std::size_t word = 0;
  std::size_t shift = 0;

  auto operator<=>(const WordOperand&) const = default;
};

/// A gate for each bit of a word. What is public may differ from bit to bit.
struct WordGate {
  Node::Kind kind = Node::Kind::load;
  PortBit input;
  /// In rising order.
  std::vector<WordOperand> operands;
  Plain plain;
  /// For each operand, the bits that read it inverted.
  std::vector<Word> inverted;
  /// The bit that the circuit has first.
  std::size_t first_bit = 0;
};

struct WordOutput {
  PortBit output;
  WordOperand value;
  Word inverted = 0;
};

struct WordGates {
  std::vector<WordGate> gates;
  std::vector<WordOutput> outputs;
};

/// Nothing unless every output is made of whole words, or ends as an input does. `bits` is a power of two, up
/// to 64.
[[nodiscard]] std::optional<WordGates> find_words(const std::vector<Node>& nodes, std::size_t bits);

}  // namespace hetool::exact
