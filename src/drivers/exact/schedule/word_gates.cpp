#include "drivers/exact/schedule/word_gates.h"

#include <algorithm>
#include <map>

namespace hetool::exact {
namespace {

class WordFinder {
 public:
  explicit WordFinder(std::size_t bits) : bits_(bits), all_bits_(~Word{0} >> (64 - bits)) {}

  std::optional<WordGates> find(const std::vector<Node>& nodes) && {
    for (const Node& node : nodes) {
      // A sum over all slots would mix the bits of a word.
      if (node.kind == Node::Kind::accumulate || !node.phase.each_batch || !node.weights.empty())
        return std::nullopt;
      // Whole words have a node for each bit, so most circuits are ruled out early. An input and its mask
      // need not be whole.
      if (words_.gates.size() > nodes.size() / bits_ + 2 * inputs_.size()) return std::nullopt;
      places_.push_back(place(node));
      for (const PortBit& output : node.outputs)
        outputs_[{output.port, output.bit / bits_}].emplace_back(output.bit % bits_, &node - nodes.data());
    }
    for (const auto& [output, members] : outputs_)
      if (!add_output({output.first, output.second}, members, nodes)) return std::nullopt;
    return std::move(words_);
  }

 private:
  static constexpr std::size_t kPublic = ~std::size_t{0};

  /// Where the value of a node lies: at the bit `shift` of a word.
  struct Place {
    WordOperand at;
    bool is_inverted = false;

    auto operator<=>(const Place&) const = default;
  };

  Place place(const Node& node) {
    if (node.kind == Node::Kind::load) {
      const auto [entry, is_new] =
          inputs_.try_emplace({node.input.port, node.input.bit / bits_}, words_.gates.size());
      if (is_new) add_gate({.input = {node.input.port, node.input.bit / bits_}}, all_bits_);
      return {{entry->second, node.input.bit % bits_}};
    }
    // Only an output is a ciphertext with no encrypted operand.
    if (node.operands.empty()) return {{kPublic}};
    // A constant leaves no gate at the bits where it is 0, so it must leave none at the others.
    if (node.kind == Node::Kind::sum && node.operands.size() == 1 && !node.plain.empty() &&
        node.plain[0].operands.empty()) {
      const Place& operand = places_[node.operands[0]];
      return {operand.at, operand.is_inverted != (node.plain[0].constant % 2 != 0)};
    }
    const auto [bit, operands] = aligned(node);
    WordGate gate{.kind = node.kind,
                  .plain = Plain(bits_, {Gate::Kind::sum}),
                  .inverted = std::vector<Word>(operands.size()),
                  .first_bit = bit};
    for (const Place& operand : operands) gate.operands.push_back(operand.at);
    // Two words may have the same encrypted operands, and then fill up one after the other.
    std::vector<std::size_t>& alike = by_operands_[{gate.kind, gate.operands}];
    auto word = std::ranges::find_if(
        alike, [&, at = bit](std::size_t other) { return (taken_[other] >> at & 1) == 0; });
    if (word == alike.end()) word = alike.insert(word, add_gate(std::move(gate), 0));
    WordGate& own = words_.gates[*word];
    taken_[*word] |= Word{1} << bit;
    if (!node.plain.empty()) own.plain[bit] = node.plain[0];
    for (std::size_t term = 0; term < operands.size(); ++term)
      own.inverted[term] |= Word{operands[term].is_inverted} << bit;
    return {{*word, bit}};
  }

  /// The bit that makes the node's operands come first in dictionary order, and those as seen from it.
  [[nodiscard]] std::pair<std::size_t, std::vector<Place>> aligned(const Node& node) const {
    std::vector<Place> operands;
    operands.reserve(node.operands.size());
    for (const std::size_t operand : node.operands) operands.push_back(places_[operand]);
    std::ranges::sort(operands);
    std::pair<std::size_t, std::vector<Place>> best;
    for (const Place& first : operands) {
      if (first.at.word != operands[0].at.word) break;
      std::vector<Place> seen = operands;
      for (Place& operand : seen) operand.at.shift = (operand.at.shift - first.at.shift) % bits_;
      std::ranges::sort(seen);
      if (best.second.empty() ||
          std::ranges::lexicographical_compare(seen, best.second, {}, &Place::at, &Place::at))
        best = {first.at.shift, std::move(seen)};
    }
    return best;
  }

  std::size_t add_gate(WordGate gate, Word taken) {
    words_.gates.push_back(std::move(gate));
    taken_.push_back(taken);
    return taken_.size() - 1;
  }

  /// A column that is kept may end within a word, whose other bits must show nothing. `last` gives its last
  /// bit.
  [[nodiscard]] bool has_zeros_above(const WordOutput& output, std::size_t used_bits,
                                     const Node& last) const {
    if (output.value.word == kPublic) return true;
    if (output.value.shift != 0) return false;
    return last.ends_port ||
           (last.kind == Node::Kind::plain_product && taken_[output.value.word] >> used_bits == 0);
  }

  /// `members` are each bit of the output with its node.
  bool add_output(PortBit output, const std::vector<std::pair<std::size_t, std::size_t>>& members,
                  const std::vector<Node>& nodes) {
    const auto seen_from = [&](std::size_t bit, std::size_t node) {
      const WordOperand& at = places_[node].at;
      return WordOperand{at.word, at.word == kPublic ? 0 : (at.shift - bit) % bits_};
    };
    WordOutput word{output, seen_from(members[0].first, members[0].second)};
    WordGate constant{.kind = Node::Kind::sum, .plain = Plain(bits_, {Gate::Kind::sum})};
    for (const auto& [bit, node] : members) {
      if (seen_from(bit, node) != word.value) return false;
      word.inverted |= Word{places_[node].is_inverted} << bit;
      if (word.value.word == kPublic && !nodes[node].plain.empty())
        constant.plain[bit] = nodes[node].plain[0];
    }
    if (members.size() < bits_ &&
        !has_zeros_above(word, members.size(), nodes[std::ranges::max(members).second]))
      return false;
    if (word.value.word == kPublic) word.value.word = add_gate(std::move(constant), all_bits_);
    words_.outputs.push_back(word);
    return true;
  }

  std::size_t bits_;
  Word all_bits_;
  WordGates words_;
  /// For each word, the bits that have their node.
  std::vector<Word> taken_;
  std::vector<Place> places_;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> inputs_;
  std::map<std::pair<Node::Kind, std::vector<WordOperand>>, std::vector<std::size_t>> by_operands_;
  std::map<std::pair<std::size_t, std::size_t>, std::vector<std::pair<std::size_t, std::size_t>>> outputs_;
};

}  // namespace

std::optional<WordGates> find_words(const std::vector<Node>& nodes, std::size_t bits) {
  return WordFinder(bits).find(nodes);
}

}  // namespace hetool::exact
