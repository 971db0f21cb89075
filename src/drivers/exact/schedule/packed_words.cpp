#include "drivers/exact/schedule/packed_words.h"

#include <algorithm>
#include <deque>
#include <map>

#include "drivers/exact/schedule/word_gates.h"

namespace hetool::exact {
namespace {

/// A sum with more different rotations than this takes baby steps of -2 to 1, and giant steps of 4.
constexpr std::size_t kMostRotationsInSum = 6;
constexpr std::size_t kGiantStep = 4;
/// A key takes about as long to read and prepare as so many rotations.
constexpr std::size_t kRotationsWorthAKey = 8;

/// For each word, the bit of its gates that its ciphertext has lowest. Any will do, but a good choice leaves
/// most operands where they are.
using Frames = std::vector<std::size_t>;

/// People write a word's gates from its lowest bit up.
Frames frames_as_written(const WordGates& words, std::size_t bits) {
  Frames frames;
  for (const WordGate& gate : words.gates)
    frames.push_back(gate.operands.size() == 1
                         ? (frames[gate.operands[0].word] - gate.operands[0].shift) % bits
                         : gate.first_bit);
  return frames;
}

/// For gates in any order. Each word follows most of its operands, or else the oldest. Then one that has a
/// single reader follows that, and so passes its rotation on to operands that are hoisted anyway.
Frames frames_by_vote(const WordGates& words, std::size_t bits) {
  Frames frames;
  std::vector<std::size_t> readers(words.gates.size());
  for (const WordGate& gate : words.gates)
    for (const WordOperand& operand : gate.operands) ++readers[operand.word];
  for (const WordOutput& output : words.outputs) ++readers[output.value.word];
  const auto is_free = [&](std::size_t word) {
    return readers[word] == 1 && words.gates[word].kind != Node::Kind::load;
  };
  std::vector<std::size_t> depths;
  for (const WordGate& gate : words.gates) {
    std::map<std::size_t, double> votes{{0, 0}};
    std::size_t depth = 0;
    for (const auto& [word, shift] : gate.operands) {
      depth = std::max(depth, depths[word]);
      votes[(frames[word] - shift) % bits] +=
          (is_free(word) ? 0 : 1) + 0.5 / static_cast<double>(depths[word] + readers[word]);
    }
    depths.push_back(depth + (gate.kind == Node::Kind::product ? 1 : 0));
    frames.push_back(
        std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; })->first);
  }
  for (const WordOutput& output : words.outputs)
    if (is_free(output.value.word)) frames[output.value.word] = output.value.shift;
  for (std::size_t word = frames.size(); word-- > 0;)
    for (const WordOperand& operand : words.gates[word].operands)
      if (is_free(operand.word)) frames[operand.word] = (frames[word] + operand.shift) % bits;
  return frames;
}

class WordWriter {
 public:
  WordWriter(std::size_t bits, const std::optional<std::set<std::size_t>>& keys, Frames frames)
      : bits_(bits), frames_(std::move(frames)), last_steps_(bits) {
    // Breadth first, for the fewest keys that add up to each amount.
    for (std::deque<std::size_t> reached{0}; !reached.empty(); reached.pop_front())
      for (std::size_t step = 1; step < bits; ++step) {
        const std::size_t amount = (reached.front() + step) % bits;
        if (amount == 0 || last_steps_[amount] != 0 || (keys && !keys->contains(step))) continue;
        last_steps_[amount] = step;
        reached.push_back(amount);
      }
  }

  std::optional<std::vector<Node>> write(const WordGates& words) && {
    for (const WordGate& gate : words.gates) written_.push_back(write_gate(gate, frames_[written_.size()]));
    for (const auto& [output, value, inverted] : words.outputs) {
      const std::size_t node = operand(value, inverted, 0);
      nodes_[node].outputs.push_back(output);
    }
    if (lacks_key_) return std::nullopt;
    assign_sides(nodes_);
    return std::move(nodes_);
  }

 private:
  /// By node, the amounts that a sum rotates it by.
  using Terms = std::map<std::size_t, std::vector<std::size_t>>;

  std::size_t add(Node node) {
    node.phase.each_batch = true;
    if (std::ranges::all_of(node.plain, &Gate::empty)) node.plain.clear();
    if (node.kind == Node::Kind::sum && node.operands.size() == 1 && node.plain.empty())
      return node.operands[0];
    return append_node(nodes_, std::move(node));
  }

  [[nodiscard]] std::size_t amount_of(const WordOperand& operand, std::size_t frame) const {
    return (frame + operand.shift - frames_[operand.word]) % bits_;
  }

  void invert(Plain& plain, Word inverted, std::size_t frame) const {
    for (std::size_t bit = 0; bit < bits_; ++bit)
      plain[bit].constant ^= inverted >> (bit + frame) % bits_ & 1;
  }

  std::size_t write_gate(const WordGate& gate, std::size_t frame) {
    Node node{.kind = gate.kind, .input = gate.input};
    if (gate.kind == Node::Kind::load) return add(std::move(node));
    for (std::size_t bit = 0; bit < bits_; ++bit) node.plain.push_back(gate.plain[(bit + frame) % bits_]);
    Terms terms;
    for (std::size_t term = 0; term < gate.operands.size(); ++term) {
      if (gate.kind != Node::Kind::sum) {
        node.operands.push_back(operand(gate.operands[term], gate.inverted[term], frame));
        continue;
      }
      terms[written_[gate.operands[term].word]].push_back(amount_of(gate.operands[term], frame));
      invert(node.plain, gate.inverted[term], frame);
    }
    if (gate.kind == Node::Kind::sum)
      node.operands = few_rotations(terms) ? rotated_terms(terms) : by_giant_steps(terms);
    return add(std::move(node));
  }

  std::size_t operand(const WordOperand& value, Word inverted, std::size_t frame) {
    Node node{.kind = Node::Kind::sum,
              .operands = {rotated(written_[value.word], amount_of(value, frame))},
              .plain = Plain(bits_, {Gate::Kind::sum})};
    invert(node.plain, inverted, frame);
    return add(std::move(node));
  }

  static bool few_rotations(const Terms& terms) {
    std::set<std::size_t> all;
    for (const auto& [node, amounts] : terms) all.insert(amounts.begin(), amounts.end());
    all.erase(0);
    return all.size() <= kMostRotationsInSum;
  }

  /// The rotations of one value that have keys of their own make one node.
  std::vector<std::size_t> rotated_terms(const Terms& terms) {
    std::vector<std::size_t> operands;
    for (const auto& [node, amounts] : terms) {
      std::vector<std::size_t> keyed;
      for (const std::size_t amount : amounts)
        if (amount != 0 && last_steps_[amount] == amount)
          keyed.push_back(amount);
        else
          operands.push_back(rotated(node, amount));
      if (!keyed.empty()) operands.push_back(rotation(node, keyed));
    }
    return operands;
  }

  /// By Horner's rule, so that one key serves all giant steps.
  std::vector<std::size_t> by_giant_steps(const Terms& terms) {
    std::vector<std::size_t> total;
    for (std::size_t giant = bits_ / kGiantStep; giant-- > 0;) {
      if (!total.empty()) total = {rotated(add({.kind = Node::Kind::sum, .operands = total}), kGiantStep)};
      for (const auto& [node, amounts] : terms)
        for (const std::size_t amount : amounts)
          if ((amount + kGiantStep / 2) % bits_ / kGiantStep == giant)
            total.push_back(rotated(node, (amount - giant * kGiantStep) % bits_));
    }
    return total;
  }

  std::size_t rotated(std::size_t node, std::size_t amount) {
    const std::size_t step = last_steps_[amount];
    lacks_key_ = lacks_key_ || (amount != 0 && step == 0);
    return step == 0 ? node : rotation(rotated(node, (amount - step) % bits_), {step});
  }

  std::size_t rotation(std::size_t node, const std::vector<std::size_t>& amounts) {
    const auto [entry, is_new] = rotations_.try_emplace({node, amounts});
    if (is_new) entry->second = add({.kind = Node::Kind::rotate, .operands = {node}, .amounts = amounts});
    return entry->second;
  }

  std::size_t bits_;
  Frames frames_;
  /// For each amount, the last key on the way to it; 0 if there is no way.
  std::vector<std::size_t> last_steps_;
  bool lacks_key_ = false;
  std::vector<Node> nodes_;
  /// The node of each word.
  std::vector<std::size_t> written_;
  std::map<std::pair<std::size_t, std::vector<std::size_t>>, std::size_t> rotations_;
};

/// Hoisting a value takes about as long as rotating it.
std::size_t effort_of(const std::vector<Node>& nodes) {
  std::set<std::size_t> hoisted;
  std::size_t rotations = 0;
  for (const Node& node : nodes)
    if (node.kind == Node::Kind::rotate) {
      hoisted.insert(node.operands[0]);
      ++rotations;
    }
  return rotations + hoisted.size() + kRotationsWorthAKey * rotations_of(nodes).size();
}

}  // namespace

std::optional<std::vector<Node>> pack_words(const std::vector<Node>& nodes, std::size_t bits,
                                            const std::optional<std::set<std::size_t>>& keys) {
  const std::optional<WordGates> words = find_words(nodes, bits);
  if (!words) return std::nullopt;
  std::optional<std::vector<Node>> best;
  for (const auto choose_frames : {frames_as_written, frames_by_vote}) {
    std::optional<std::vector<Node>> packed =
        WordWriter(bits, keys, choose_frames(*words, bits)).write(*words);
    if (packed && (!best || effort_of(*packed) < effort_of(*best))) best = std::move(packed);
  }
  return best;
}

std::set<std::size_t> rotations_of(const std::vector<Node>& nodes) {
  std::set<std::size_t> amounts;
  for (const Node& node : nodes) amounts.insert(node.amounts.begin(), node.amounts.end());
  return amounts;
}

}  // namespace hetool::exact
