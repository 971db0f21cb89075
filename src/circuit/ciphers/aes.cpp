#include "circuit/ciphers/aes.h"

#include <bit>

#include "circuit/ciphers/aes_bytes.h"

namespace hetool::aes {
namespace {

/// Sixteen bytes, column by column.
using State = std::vector<Value>;

constexpr Element kAffineConstant = 0x63;
constexpr std::array<Element, 4> kMix{2, 3, 1, 1};
constexpr std::array<Element, 4> kUnmix{14, 11, 13, 9};

/// The linear part of the S-box's affine map, and its inverse.
Element affine(Element a) {
  return a ^ std::rotl(a, 1) ^ std::rotl(a, 2) ^ std::rotl(a, 3) ^ std::rotl(a, 4);
}
Element unaffine(Element a) { return std::rotl(a, 1) ^ std::rotl(a, 3) ^ std::rotl(a, 6); }

/// Each linear layer is one XOR for each bit, straight from one inversion to the next and in its basis.
class Builder {
 public:
  explicit Builder(const char* name) : circuit_(name), block_(input("block")), key_(input("key")) {}

  Circuit encrypt(std::size_t rounds) && {
    State state;
    for (std::size_t at = 0; at < 16; ++at) {
      key_[at] = sum(circuit_, {{key_[at]}}, tower_basis());
      state.push_back(sum(circuit_, {{block_[at]}, {key_[at]}}, tower_basis()));
    }
    for (std::size_t round = 1; round <= rounds; ++round) {
      next_key(round);
      State next;
      for (std::size_t column = 0; column < 4; ++column) {
        State inverted;
        for (std::size_t row = 0; row < 4; ++row)
          inverted.push_back(inverse(circuit_, state[(4 * column + 5 * row) % 16]));
        for (std::size_t row = 0; row < 4; ++row) {
          std::vector<Term> terms{{key_[next.size()]}};
          for (std::size_t step = 0; step < (round < rounds ? 4 : 1); ++step)
            terms.push_back(
                {inverted[(row + step) % 4], [factor = round < rounds ? kMix[step] : Element{1}](Element a) {
                   return times(factor, affine(a));
                 }});
          // The factors of a column add up to 1, so the constant passes through.
          next.push_back(
              sum(circuit_, terms, round < rounds ? tower_basis() : byte_basis(), kAffineConstant));
        }
      }
      state = std::move(next);
    }
    return finish(state);
  }

  /// It runs the schedule to its end and back again, so that only one round key is alive.
  Circuit decrypt(std::size_t rounds) && {
    for (Value& byte : key_) byte = sum(circuit_, {{byte}}, tower_basis());
    for (std::size_t round = 1; round <= rounds; ++round) next_key(round);
    State state = block_;
    for (std::size_t round = rounds; round > 0; --round) {
      State next(16);
      for (std::size_t column = 0; column < 4; ++column) {
        State keyed;
        for (std::size_t at = 4 * column; at < 4 * column + 4; ++at)
          keyed.push_back(sum(circuit_, {{state[at]}, {key_[at]}}, state[at].basis));
        for (std::size_t row = 0; row < 4; ++row) {
          std::vector<Term> terms;
          terms.reserve(4);
          for (std::size_t step = 0; step < (round < rounds ? 4 : 1); ++step)
            terms.push_back({keyed[(row + step) % 4], [factor = round < rounds ? kUnmix[step] : Element{1}](
                                                          Element a) { return unaffine(times(factor, a)); }});
          next[(4 * column + 5 * row) % 16] =
              inverse(circuit_, sum(circuit_, terms, tower_basis(), unaffine(kAffineConstant)));
        }
      }
      state = std::move(next);
      previous_key(round);
    }
    for (std::size_t at = 0; at < 16; ++at)
      state[at] = sum(circuit_, {{state[at]}, {key_[at]}}, byte_basis());
    return finish(state);
  }

 private:
  State input(const char* name) {
    const std::vector<Wire> wires = circuit_.add_input({name, {ColumnType::Kind::hex, 128}});
    State state;
    for (auto end = wires.end(); end != wires.begin(); end -= 8)
      state.push_back({{end - 8, end}, byte_basis()});
    return state;
  }

  Circuit finish(const State& state) {
    std::vector<Wire> wires;
    for (const Value& byte : state) wires.insert(wires.begin(), byte.wires.begin(), byte.wires.end());
    circuit_.add_output({circuit_.inputs()[0].spec, wires});
    return std::move(circuit_);
  }

  /// These two steps of the schedule each undo themselves.
  void add_substituted_word(std::size_t round) {
    Element round_constant = 1;
    while (--round > 0) round_constant = times(round_constant, 2);
    for (std::size_t row = 0; row < 4; ++row)
      key_[row] = sum(circuit_, {{key_[row]}, {inverse(circuit_, key_[12 + (row + 1) % 4]), affine}},
                      tower_basis(), row == 0 ? kAffineConstant ^ round_constant : kAffineConstant);
  }
  void add_earlier_word(std::size_t at) {
    key_[at] = sum(circuit_, {{key_[at]}, {key_[at - 4]}}, tower_basis());
  }

  void next_key(std::size_t round) {
    add_substituted_word(round);
    for (std::size_t at = 4; at < 16; ++at) add_earlier_word(at);
  }

  void previous_key(std::size_t round) {
    for (std::size_t at = 15; at >= 4; --at) add_earlier_word(at);
    add_substituted_word(round);
  }

  Circuit circuit_;
  State block_;
  State key_;
};

}  // namespace

Circuit encryption(std::size_t rounds) { return Builder("aes128").encrypt(rounds); }
Circuit decryption(std::size_t rounds) { return Builder("aes128-decrypt").decrypt(rounds); }

}  // namespace hetool::aes
