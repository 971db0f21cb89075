#include <fmt/format.h>

#include <algorithm>

#include "circuit/netlist/limits.h"
#include "circuit/netlist/ports.h"
#include "circuit/netlist/readers.h"

namespace hetool::netlist {
namespace {

constexpr std::string_view kAigerHeaderHint =
    "AIGER begins with aag or aig, the largest variable, and the numbers of inputs, latches, outputs and "
    "ANDs";
constexpr std::string_view kCountsHint = "check the counts in the header against the lines that follow";
constexpr std::string_view kBinaryHint = "the file is damaged; copy it again, as binary and not as text";

/// A literal is twice a variable, plus one if it is negated. Messages name a wire by its even literal.
class AigerReader {
 public:
  explicit AigerReader(const Source& source) : source_(source), rest_(source.bytes()), network_(source) {}

  Circuit read() && {
    read_header();
    network_.drive(operand(0).net, {.kind = Driver::Kind::parity, .line = line_});
    for (std::size_t index = 0; index < input_count_; ++index) {
      const Net net = defined_net(is_binary_ ? 2 * (index + 1) : read_literals(1, "an input's literal")[0]);
      network_.drive(net, {.kind = Driver::Kind::input, .line = line_});
      inputs_.push_back({.line = line_, .value = {net}});
    }
    for (std::size_t index = 0; index < output_count_; ++index) {
      const Operand value = operand(read_literals(1, "an output's literal")[0]);
      outputs_.push_back({.line = line_, .value = value});
    }
    for (std::size_t index = 0; index < and_count_; ++index) {
      const std::vector<std::size_t> gate =
          is_binary_ ? read_binary_gate(index) : read_literals(3, "the three literals of an AND");
      const Net net = defined_net(gate[0]);
      network_.drive(net, {Driver::Kind::conjunction, {operand(gate[1]), operand(gate[2])}, false, line_});
    }
    read_symbols();
    name_the_rest();
    const std::vector<NetPort> inputs = group_into_columns(source_, inputs_, "input");
    return network_.to_circuit(inputs, group_into_columns(source_, outputs_, "output"));
  }

 private:
  /// Only its line break tells a whole line from one that has lost digits.
  std::string_view read_line(std::string_view expected) {
    line_ = next_line_++;
    if (rest_.empty()) throw source_.truncated(line_, expected);
    if (rest_.find('\n') == std::string_view::npos)
      throw source_.truncated(line_, "a line break after " + quote(rest_));
    return take_line(rest_);
  }

  [[nodiscard]] Words words_of(std::string_view text) const {
    Words words;
    source_.append_words(line_, text, words);
    return words;
  }

  void read_header() {
    const Words words = words_of(read_line("a header"));
    if (words.size() < 6 || words.size() > 10 || (words[0] != "aag" && words[0] != "aig"))
      throw source_.error(line_, "a header like \"aag 3 2 0 1 1\"", quote(words), kAigerHeaderHint);
    const auto count = [&](std::size_t at) {
      return source_.number(line_, words[at], "a count", kAigerHeaderHint);
    };
    is_binary_ = words[0] == "aig";
    // Whatever changed the line ends has also changed each difference of 10 among the ANDs.
    if (is_binary_ && source_.bytes()[source_.bytes().find('\n') - 1] == '\r')
      throw source_.error(line_, "LF at the end of a line of binary AIGER", "CRLF", kBinaryHint);
    largest_variable_ = count(1);
    input_count_ = count(2);
    output_count_ = count(4);
    and_count_ = count(5);
    if (count(3) > 0) throw source_.sequential(line_, describe_latches(count(3)));
    for (std::size_t at = 6; at < words.size(); ++at)
      if (count(at) > 0)
        throw source_.error(line_, "only inputs, outputs and ANDs", "properties for a model checker",
                            "write the design without assertions and assumptions");
    source_.check_limit(line_, largest_variable_, kMaxWires, "wires");
    source_.check_limit(line_, and_count_, kMaxGates, "gates");
    check_port_bits(source_, line_, input_count_, "input");
    check_port_bits(source_, line_, output_count_, "output");
    const std::size_t defined = input_count_ + and_count_;
    if (is_binary_ ? largest_variable_ != defined : largest_variable_ < defined)
      throw source_.error(line_, fmt::format("{} variables for the inputs and ANDs", defined),
                          std::to_string(largest_variable_), kAigerHeaderHint);
  }

  [[nodiscard]] std::string describe_latches(std::size_t count) const {
    constexpr std::string_view kFirstSymbol = "\nl0 ";
    const std::size_t symbol = rest_.find(kFirstSymbol);
    if (symbol == std::string_view::npos) return count == 1 ? "a latch" : fmt::format("{} latches", count);
    std::string_view text = rest_.substr(symbol + kFirstSymbol.size());
    return "the latch " + quote(take_line(text)) + (count == 1 ? "" : fmt::format(" and {} more", count - 1));
  }

  std::vector<std::size_t> read_literals(std::size_t count, std::string_view meaning) {
    const Words words = words_of(read_line(meaning));
    if (words.size() != count) throw source_.error(line_, meaning, quote(words), kCountsHint);
    std::vector<std::size_t> literals;
    literals.reserve(count);
    for (const std::string_view word : words)
      literals.push_back(source_.number(line_, word, meaning, kCountsHint));
    return literals;
  }

  std::vector<std::size_t> read_binary_gate(std::size_t index) {
    line_ = next_line_;
    const std::size_t result = 2 * (input_count_ + index + 1);
    const std::size_t left = result - read_difference(index, result);
    return {result, left, left - read_difference(index, left)};
  }

  /// Seven bits a byte, lowest first; the top bit says that more follow.
  std::size_t read_difference(std::size_t gate, std::size_t largest) {
    constexpr std::size_t kMaxBits = 35;
    std::size_t difference = 0;
    bool goes_on = true;
    for (std::size_t shift = 0; goes_on && shift < kMaxBits; shift += 7) {
      if (rest_.empty())
        throw source_.truncated(line_, fmt::format("AND {} of the header's {}", gate + 1, and_count_));
      const auto byte = static_cast<unsigned char>(rest_[0]);
      rest_.remove_prefix(1);
      if (byte == '\n') ++next_line_;
      difference |= std::size_t{byte & 0x7fU} << shift;
      goes_on = byte >= 0x80;
    }
    if (goes_on || difference > largest)
      throw source_.error(line_, fmt::format("a difference of at most {} in AND {}", largest, gate + 1),
                          goes_on ? "one of over five bytes" : std::to_string(difference), kBinaryHint);
    return difference;
  }

  Operand operand(std::size_t literal) {
    if (literal / 2 > largest_variable_)
      throw source_.error(line_, fmt::format("a literal of at most {}", 2 * largest_variable_ + 1),
                          std::to_string(literal), "the header's first number is the largest variable");
    return {network_.numbered_net(literal - literal % 2, line_), literal % 2 == 1};
  }

  Net defined_net(std::size_t literal) {
    if (literal == 0 || literal % 2 == 1)
      throw source_.error(line_, "an even literal of 2 or more", std::to_string(literal),
                          "an input or an AND defines a variable, not a negation or a constant");
    return operand(literal).net;
  }

  void read_symbols() {
    constexpr std::string_view kSymbol = "a symbol like \"i0 name\", or \"c\" before comments";
    // ABC puts data of its own straight after the c.
    while (!rest_.empty() && !rest_.starts_with('c')) {
      const std::string_view text = read_line(kSymbol);
      const Words words = words_of(text);
      if (words.empty()) continue;
      const char side = words[0][0];
      if (words.size() < 2 || (side != 'i' && side != 'o'))
        throw source_.error(line_, kSymbol, quote(text), kCountsHint);
      std::vector<NamedBit>& bits = side == 'i' ? inputs_ : outputs_;
      const std::size_t position = source_.number(line_, words[0].substr(1), "a position", kCountsHint);
      if (position >= bits.size())
        throw source_.error(line_, fmt::format("a position below {}", bits.size()), quote(text), kCountsHint);
      NamedBit& bit = bits[position];
      if (!bit.name.empty())
        throw source_.error(line_, "one symbol for " + quote(words[0]),
                            fmt::format("a second, after that on line {}", bit.line), "remove one of them");
      bit.name.assign(words[1].begin(), words.back().end());
      bit.line = line_;
    }
  }

  void name_the_rest() {
    // A file that is cut short between two symbols would pass for one with narrower columns.
    const auto is_indexed = [](const NamedBit& bit) { return bit.name.ends_with(']'); };
    const bool needs_all = rest_.empty() && (std::ranges::any_of(inputs_, is_indexed) ||
                                             std::ranges::any_of(outputs_, is_indexed));
    for (const auto& [side, bits] : {std::pair("in", &inputs_), std::pair("out", &outputs_)})
      for (std::size_t index = 0; index < bits->size(); ++index) {
        if (!(*bits)[index].name.empty()) continue;
        if (needs_all)
          throw source_.error(next_line_, fmt::format("a symbol for {}{}", side[0], index),
                              "the end of the file",
                              "the file may have been cut short; if it is whole, end it with a line \"c\"");
        (*bits)[index].name = fmt::format("{}{}", side, index);
      }
  }

  const Source& source_;
  std::string_view rest_;
  std::size_t line_ = 1;
  std::size_t next_line_ = 1;

  bool is_binary_ = false;
  std::size_t largest_variable_ = 0;
  std::size_t input_count_ = 0;
  std::size_t output_count_ = 0;
  std::size_t and_count_ = 0;

  Network network_;
  std::vector<NamedBit> inputs_;
  std::vector<NamedBit> outputs_;
};

}  // namespace

Circuit read_aiger(const Source& source) { return AigerReader(source).read(); }

}  // namespace hetool::netlist
