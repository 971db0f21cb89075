#include "circuit/ciphers/simon.h"

#include <fmt/format.h>

#include <array>
#include <bitset>

namespace hetool::simon {
namespace {

constexpr std::array<Variant, 10> kVariants{{{32, 64, 32, 0},
                                             {48, 72, 36, 0},
                                             {48, 96, 36, 1},
                                             {64, 96, 42, 2},
                                             {64, 128, 44, 3},
                                             {96, 96, 52, 2},
                                             {96, 144, 54, 3},
                                             {128, 128, 68, 2},
                                             {128, 192, 69, 3},
                                             {128, 256, 72, 4}}};

constexpr std::array<std::string_view, 5> kSequences{
    "11111010001001010110000111001101111101000100101011000011100110",
    "10001110111110010011000010110101000111011111001001100001011010",
    "10101111011100000011010010011000101000010001111110010110110011",
    "11011011101011000110010111100000010010001010011100110100001111",
    "11010001111001101011011000100000010111000011001010010011101111"};

/// Round keys lie end to end, so bit j of round key i has the index i word_bits + j.
class KeySchedule {
 public:
  /// One step of the schedule says that the bit `oldest`, the bit a whole key later and `others`
  /// add up to `constant`. So it gives either end from the rest.
  struct Relation {
    std::vector<std::size_t> others;
    bool constant;
  };

  explicit KeySchedule(const Variant& variant) : variant_(variant), word_bits_(variant.block_bits / 2) {}

  [[nodiscard]] Relation relation(std::size_t oldest) const {
    const std::size_t word = oldest / word_bits_;
    const std::size_t bit = oldest % word_bits_;
    const std::size_t key_words = variant_.key_bits / word_bits_;
    const auto at = [&](std::size_t later, std::size_t rotation) {
      return (word + later) * word_bits_ + (bit + rotation) % word_bits_;
    };
    Relation relation{{at(key_words - 1, 3), at(key_words - 1, 4)}, bit >= 2};
    if (key_words == 4) relation.others.insert(relation.others.end(), {at(1, 0), at(1, 1)});
    if (bit == 0) relation.constant = kSequences[variant_.sequence][word % 62] == '1';
    return relation;
  }

  /// The key bits that each of the first `count` bits is the sum of; the last entry is the constant.
  using Form = std::bitset<257>;
  [[nodiscard]] std::vector<Form> linear_forms(std::size_t count) const {
    std::vector<Form> forms(count);
    for (std::size_t index = 0; index < count; ++index) {
      if (index < variant_.key_bits) {
        forms[index].set(index);
        continue;
      }
      const Relation step = relation(index - variant_.key_bits);
      forms[index] = forms[index - variant_.key_bits];
      for (const std::size_t other : step.others) forms[index] ^= forms[other];
      if (step.constant) forms[index].flip(Form().size() - 1);
    }
    return forms;
  }

 private:
  Variant variant_;
  std::size_t word_bits_;
};

class Builder {
 public:
  Builder(const Variant& variant, Direction direction, std::size_t rounds)
      : circuit_(name(variant, direction)),
        schedule_(variant),
        forward_(direction == Direction::encrypt),
        rounds_(rounds),
        word_bits_(variant.block_bits / 2),
        key_bits_(variant.key_bits),
        block_spec_{"block", {ColumnType::Kind::hex, variant.block_bits}} {}

  Circuit build() && {
    const std::vector<Wire> block = circuit_.add_input(block_spec_);
    const std::vector<Wire> key = circuit_.add_input({"key", {ColumnType::Kind::hex, key_bits_}});
    round_keys_ = key;
    round_keys_.resize(std::max(key_bits_, rounds_ * word_bits_));
    if (!forward_) jump_to_last_keys(key);

    // Decryption is the same network with the halves exchanged.
    const auto middle = block.begin() + static_cast<std::ptrdiff_t>(word_bits_);
    std::vector<Wire> active(middle, block.end());
    std::vector<Wire> passive(block.begin(), middle);
    if (!forward_) active.swap(passive);
    for (std::size_t round = 0; round < rounds_; ++round) {
      mix(active, passive, forward_ ? round : rounds_ - 1 - round);
      active.swap(passive);
    }
    if (!forward_) active.swap(passive);
    passive.insert(passive.end(), active.begin(), active.end());
    circuit_.add_output({block_spec_, passive});
    return std::move(circuit_);
  }

 private:
  /// Decryption starts from the last round keys and runs the schedule backward, so that only a key's worth of
  /// them is alive. Taken straight from the key, they carry 7 bits more noise than it; by steps, over 50.
  void jump_to_last_keys(const std::vector<Wire>& key) {
    const std::vector<KeySchedule::Form> forms = schedule_.linear_forms(round_keys_.size());
    for (std::size_t index = forms.size() - key_bits_; index < forms.size(); ++index) {
      std::vector<Wire> terms;
      for (std::size_t bit = 0; bit < key_bits_; ++bit)
        if (forms[index][bit]) terms.push_back(key[bit]);
      round_keys_[index] = circuit_.add_sum(terms, forms[index][forms[index].size() - 1]);
    }
  }

  Wire round_key(std::size_t index) {
    if (forward_ ? index < key_bits_ : index + key_bits_ >= round_keys_.size()) return round_keys_[index];
    const KeySchedule::Relation step = schedule_.relation(forward_ ? index - key_bits_ : index);
    std::vector<Wire> terms{round_keys_[forward_ ? index - key_bits_ : index + key_bits_]};
    for (const std::size_t other : step.others) terms.push_back(round_keys_[other]);
    return round_keys_[index] = circuit_.add_sum(terms, step.constant);
  }

  /// Bits 7 apart share an operand of their ANDs, and 7 is coprime to every word size. In that order, each
  /// operand is used up while it is still in cache.
  void mix(const std::vector<Wire>& active, std::vector<Wire>& passive, std::size_t key_word) {
    for (std::size_t step = 0; step < word_bits_; ++step) {
      const std::size_t bit = 7 * step % word_bits_;
      const auto rotated = [&](std::size_t left) { return active[(bit + word_bits_ - left) % word_bits_]; };
      const Wire product = circuit_.add_product(rotated(1), rotated(8));
      const Wire key = round_key(key_word * word_bits_ + bit);
      passive[bit] = circuit_.add_sum({passive[bit], product, rotated(2), key});
    }
  }

  Circuit circuit_;
  KeySchedule schedule_;
  bool forward_;
  std::size_t rounds_;
  std::size_t word_bits_;
  std::size_t key_bits_;
  ColumnSpec block_spec_;
  std::vector<Wire> round_keys_;
};

}  // namespace

std::span<const Variant> variants() { return kVariants; }

std::string name(const Variant& variant, Direction direction) {
  return fmt::format("simon{}-{}{}", variant.block_bits, variant.key_bits,
                     direction == Direction::decrypt ? "-decrypt" : "");
}

Circuit circuit(const Variant& variant, Direction direction, std::size_t rounds) {
  return Builder(variant, direction, rounds).build();
}

}  // namespace hetool::simon
