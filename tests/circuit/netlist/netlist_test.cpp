#include "circuit/netlist/netlist.h"

#include <fmt/format.h>

#include "circuit/rewrite/simulation.h"
#include "support/refusal.h"

using namespace hetool;
using namespace hetool::test;
using namespace std::string_literals;
using netlist::Format;

namespace {

Circuit parsed_netlist(const std::string& text) {
  return netlist::read(netlist::recognise("f", text).value(), "f", text);
}

std::string columns(const Circuit& circuit) {
  std::string text;
  for (const std::vector<Port>* ports : {&circuit.inputs(), &circuit.outputs()}) {
    if (!text.empty()) text += "-> ";
    for (const Port& port : *ports) text += port.spec.name + ":" + port.spec.type.to_string() + " ";
  }
  return text.substr(0, text.size() - 1);
}

struct BadFile {
  std::string text;
  int line = 0;
  std::string words;
};

void check_refusals(Format format, const std::vector<BadFile>& files) {
  for (const BadFile& file : files) {
    const Refusal refusal = refusal_of([&] { return netlist::read(format, "f", file.text); });
    INFO(file.text.substr(0, 200) << "\n" << refusal.text);
    CHECK(refusal.code == ExitCode::bad_input);
    CHECK(refusal.text.starts_with(fmt::format("f:{}: expected ", file.line)));
    CHECK(refusal.mentions(file.words));
    CHECK(!refusal.text.ends_with("\n"));
  }
}

/// The pattern once for each number below `count`, which is its first argument; the second is one more.
std::string repeated(std::string_view pattern, std::size_t count) {
  std::string text;
  for (std::size_t index = 0; index < count; ++index)
    text += fmt::format(fmt::runtime(pattern), index, index + 1);
  return text;
}

Row sum_of(const Row& in) { return {std::accumulate(in.begin(), in.end(), mpz_class())}; }

constexpr const char* kFashion =
    "7 12  # gates and wires\n2 2 2\n2 2 3\n\n"
    "4 2 0 1 2 3 7 8 MAND\n1 1 1 4 EQ\n2 1 0 4 5 XOR\n1 1 5 6 INV\n1 1 6 9 EQW\n2 1 1 2 10 OR\n1 1 3 11 "
    "NOT\n";

constexpr const char* kHierarchy =
    ".model top\n.inputs a b c\n.outputs s[0] s[1]\n"
    ".subckt half x=a y=b sum=t carry=u\n.cname first\n.subckt half y=c x=t sum=s[0] carry=v\n"
    ".names u v s[1]\n00 0\n.end\n"
    ".model half\n.inputs x y\n.outputs sum carry\n.names x y sum\n01 1\n10 1\n.subckt and p=x q=y "
    "r=carry\n.end\n"
    ".model and\n.inputs p q\n.outputs r\n.names p q r\n11 1\n.end\n";

constexpr const char* kAsciiAiger =
    "aag 9 2 0 2 3\n2\n4\n6\n18\n6 19 15\n18 2 4\n14 3 5\no1 s[1]\ni0 x\no0 s[0]\nc\nno \x01 rules";
constexpr const char* kBinaryAiger = "aig 5 2 0 2 3\n10\n6\n\x02\x02\x03\x02\x01\x02o0 s[0]\no1 s[1]\nc\n";

}  // namespace

TEST_CASE("a netlist is known by its content, or else by its extension") {
  CHECK(netlist::recognise("x.blif", kFashion) == Format::bristol);
  CHECK(netlist::recognise("x", "\xef\xbb\xbf# by yosys\r\n\r\n.model top\r\n") == Format::blif);
  CHECK(netlist::recognise("x.he", kBinaryAiger) == Format::aiger);
  CHECK(netlist::recognise("X.BLIF", "") == Format::blif);
  CHECK(netlist::recognise("x.aag", "?") == Format::aiger);
  for (const char* program : {"", "# 1 2\ninput a: u8\n", "aag = 1", "output y = 1 2"})
    CHECK(!netlist::recognise("x.txt", program));
}

TEST_CASE("Bristol Fashion has every gate") {
  const Circuit circuit = parsed_netlist(kFashion);
  CHECK(circuit.name() == "f");
  CHECK(columns(circuit) == "in0:u2 in1:u2 -> out0:u2 out1:u3");
  CHECK(computes(circuit, [](const Row& in) {
    return Row{in[0] & in[1], (in[0] & 1) + 2 * (in[0] >> 1 | (in[1] & 1)) + 4 * (1 - (in[1] >> 1))};
  }));
}

TEST_CASE("the old Bristol format has two parties, of which one may give nothing") {
  CHECK(computes(parsed_netlist("\xef\xbb\xbf"
                                "2 4\r\n1 1\t2\r\n\r\n2 1 0 1 2 XOR\r\n2 1 0 1 3 AND"),
                 sum_of));
  CHECK(columns(parsed_netlist("1 3\n0 2 1\n2 1 0 1 2 LOR\n")) == "in1:u2 -> out0:u1");
}

TEST_CASE("bad Bristol files are refused") {
  const std::string head = "1 3\n2 1 1\n1 1\n";
  check_refusals(Format::bristol, {{"", 1, "the end of the file"},
                                   {"1 x\n", 1, "\"x\""},
                                   {"1 2 3\n", 1, "gates and of wires"},
                                   {"1 4000000000\n", 1, "at most 4194304 wires"},
                                   {"4000000000 3\n", 1, "at most 2097152 gates"},
                                   {"1 3\n3 1 1\n1 1\n", 2, "as many widths"},
                                   {"1 9999\n1 5000\n1 1\n", 2, "4096 bits in a column"},
                                   {"1 99999\n17" + repeated(" 4096", 17) + "\n1 1\n", 2, "65536 input bits"},
                                   {"1 9999\n4097" + repeated(" 1", 4097) + "\n1 1\n", 2, "4096 columns"},
                                   {"1 3\n0\n1 1\n", 2, "at least one input"},
                                   {"1 3\n1 2\n0\n", 3, "at least one output"},
                                   {"1 3\n1 2\n1 4\n", 3, "header's 3 wires"},
                                   {head, 3, "gate 1 of the header's 1"},
                                   {head + "2 1 0 1 2 AND\n1 1 0 2 INV\n", 5, "after the header's 1 gates"},
                                   {head + "2 1 0 1 2 NAND\n", 4, "\"NAND\""},
                                   {head + "2 1 0 2 AND\n", 4, "3 wires before AND"},
                                   {head + "4 2 0 1 2 MAND\n", 4, "before MAND"},
                                   {head + "MAND\n", 4, "before MAND"},
                                   {head + "1 1 2 2 EQ\n", 4, "0 or 1"},
                                   {head + "1 1 1 2 EQ", 4, "the W of EQW"},
                                   {"1 3\r2 1 1\r1 1\r2 1 0 1 2 AND\r", 1, "CR alone"},
                                   {head + "2 1 0 3 2 AND\n", 4, "below the header's 3"},
                                   {head + "2 1 0 -1 2 AND\n", 4, "\"-1\""},
                                   {head + "2 1 0 1 1 AND\n", 4, "one driver for wire 1"},
                                   {head + "2 1 0 2 2 AND\n", 4, "loop through wire 2"},
                                   {"1 4\n2 1 1\n1 1\n2 1 0 2 3 AND\n", 4, "drives wire 2"}});
}

TEST_CASE("BLIF has covers of either kind, in any order") {
  const Circuit circuit = parsed_netlist(
      "# a comment\r\n.model m\r\n.inputs a[5] \\\r\n\ta[4] pick\n.inputs n[-1]\n.outputs mux nand k[0] k[1] "
      "k[2] pick\n"
      ".conn inner mux\n.names pick a[4] a[5] inner  # on-set\n11- 1\n0-1 1\n.attr src \"m.v:1\"\n"
      ".names a[4] n[-1] nand\n11 0\n.names k[0]\n1\n.names k[1]\n.names a[4] k[2]\n- 1\n"
      ".names removed alias\n1 1\n.exdc\n.names pick mux\n1 1\n.end\n");
  CHECK(columns(circuit) == "a:u2 pick:bool n:u1 -> mux:bool nand:bool k:u3 pick:bool");
  CHECK(computes(circuit, [](const Row& in) {
    return Row{in[0] >> (in[1] == 1 ? 0 : 1) & 1, 1 - (in[0] & in[2]), 5, in[1]};
  }));
}

TEST_CASE("a port of yosys with a rising range keeps its value") {
  const std::string model =
      ".model m\n.inputs a[1] a[0]\n.outputs y[1] y[2]\n.conn a[1] y[1]\n.conn a[0] y[2]\n.end\n";
  CHECK(computes(parsed_netlist("# Generated by Yosys 0.23\n" + model), sum_of));
  CHECK(computes(parsed_netlist(model), [](const Row& in) { return Row{in[0] / 2 + in[0] % 2 * 2}; }));
}

TEST_CASE("the constants of yosys need no definition") {
  const std::string head =
      ".inputs a\n.outputs y[0] y[1] y[2]\n.conn $false y[0]\n.conn $true y[1]\n.conn $undef y[2]\n";
  for (const char* definitions : {"", ".names $false\n.names $true\n1\n.names $undef\n"})
    CHECK(computes(parsed_netlist(head + definitions + ".end\n"), [](const Row&) { return Row{2}; }));
}

TEST_CASE("a model ends with the file or at the next model, and a backslash joins a cube") {
  const std::string head = ".model m\n.inputs a b c\n.outputs y\n";
  for (const char* rest :
       {".names a b c y\n1-0 1\n", ".names a b c y\n1-0 1", ".names a b c y\n1\\\n-\\\r\n0 1\n.end\n",
        ".names a b \\\nc y\n1-0 \\\n1\n.exdc\n.names y\n",
        ".subckt n p=a q=c r=y\n.model n\n.inputs p q\n.outputs r\n.names p q r\n10 1\n",
        ".subckt $assert A=a EN=b\n.subckt $check A=a EN=b\n.names a c y\n10 1\n.end\n"}) {
    CAPTURE(rest);
    CHECK(computes(parsed_netlist(head + rest), [](const Row& in) { return Row{in[0] * (1 - in[2])}; }));
  }
}

TEST_CASE("BLIF's models are flattened") { CHECK(computes(parsed_netlist(kHierarchy), sum_of)); }

TEST_CASE("long chains of gates and of models need no stack") {
  constexpr std::size_t kLength = 30'000;
  const std::string gates = repeated(".names w{1} w{0}\n0 1\n", kLength);
  CHECK(computes(parsed_netlist(fmt::format(".inputs w{}\n.outputs w0\n{}.end\n", kLength, gates)), sum_of));
  const std::string models =
      repeated(".model m{0}\n.inputs a\n.outputs y\n.subckt m{1} a=a y=y\n.end\n", kLength);
  CHECK(computes(
      parsed_netlist(fmt::format("{}.model m{}\n.inputs a\n.outputs y\n.conn a y\n.end\n", models, kLength)),
      sum_of));
}

TEST_CASE("bad BLIF files are refused") {
  const auto body = [](const std::string& lines) {
    return ".model m\n.inputs a b\n.outputs y\n" + lines + "\n.end\n";
  };
  const auto inputs = [](const std::string& names) {
    return ".model m\n.inputs " + names + "\n.outputs y\n.names y\n.end\n";
  };
  const std::string doubling =
      repeated(".model m{0}\n.subckt m{1}\n.subckt m{1}\n.end\n", 60) + ".model m60\n.end\n";
  check_refusals(
      Format::blif,
      {{"", 1, ".model"},
       {"module m;\n", 1, ".model"},
       {"\xff\xfe.\0m\0"s, 1, "UTF-16"},
       {"# Generated by Yosys 0.23\n.model m\n.inputs a\n.outputs y\n.names a y\n1 1\n", 6, "expected .end"},
       {body(".subckt n") + ".model n\n.names y\n", 7, "expected .end"},
       {body(".names a b y\n1 1 1"), 5, "2 of 0, 1 and -"},
       {".model m\n.inputs a\n.end\n", 1, "at least one output"},
       {inputs(""), 1, "at least one input"},
       {inputs("a[0] a[2]"), 2, "bit 1 of \"a\""},
       {inputs("a[0] a[2000000000]"), 2, "a gap"},
       {inputs("a a"), 2, "clashes"},
       {inputs("a a[0]"), 2, "clashes"},
       {inputs("a[0] A[1]"), 2, "\"A[1]\", which clashes with \"a[0]\""},
       {inputs("a\x1b"), 2, "\"a\\x1b\""},
       {inputs("caf\xe9"), 2, "UTF-8"},
       {inputs(std::string(257, 'n')), 2, "256 bytes"},
       {inputs(repeated("a[{0}] ", 4097)), 2, "4096 bits in a column"},
       {inputs(repeated("a{0} ", 4097)), 2, "4096 input columns"},
       {body(""), 3, "drives wire \"y\""},
       {body(".names a c y\n11 1"), 4, "drives wire \"c\""},
       {body(".conn a y\n.conn b y"), 5, "after the gate on line 4"},
       {body(".conn b a"), 4, "after the input on line 2"},
       {body(".conn a"), 4, "two wires"},
       {body(".names a z y\n11 1\n.conn y z"), 4, "loop through wire \"y\""},
       {body(".names a z y\n0- 1\n-0 1\n.names b y z\n0- 1\n-0 1"), 4, "loop through wire \"y\""},
       {body(".conn a y") + ".model top\n.subckt m\n.end\n", 7, "\"m\", which is a part of \"top\""},
       {body(".names a y $1\n11 1\n.conn $1 y"), 6, "loop through wire \"y\""},
       {body(".names"), 4, "at least one wire"},
       {body(".names a b y\n1 1"), 5, "2 of 0, 1 and -"},
       {body(".names a b y\n1x 1"), 5, "\"1x 1\""},
       {body(".names a b y\n11 1\n00 0"), 6, "rows above"},
       {body(".names " + repeated("a ", 1025) + "y"), 4, "1024 inputs of a cover"},
       {body(".latch a y re b 0"), 4, "the latch \".latch a y"},
       {body(".subckt $_DFF_P_ C=a D=b Q=y"), 4, "latch \"$_DFF_P_\""},
       {body(".gate nand2 A=a B=b O=y"), 4, "the cell \"nand2\""},
       {body(".subckt box") + ".model box\n.blackbox\n.end\n", 4, "the cell \"box\""},
       {body(".subckt m a=a b=b y=y"), 4, "\"m\" within itself"},
       {body(".subckt n a"), 4, "PORT=WIRE"},
       {body(".subckt n a=a a=b"), 4, "one wire for each port"},
       {body(".subckt n q=y") + ".model n\n.end\n", 4, "a port of \"n\""},
       {body(".conn a y") + ".model m\n.end\n", 6, "one model named"},
       {body(".search other.blif"), 4, "\".search other.blif\""},
       {doubling, 159, "2097152 gates"}});
}

TEST_CASE("AIGER is read in ASCII and in binary") {
  CHECK(columns(parsed_netlist(kAsciiAiger)) == "x:bool in1:bool -> s:u2");
  CHECK(computes(parsed_netlist(kAsciiAiger), sum_of));
  CHECK(computes(parsed_netlist(kBinaryAiger), sum_of));
  CHECK(columns(parsed_netlist("aig 1 1 0 1 0\n2\ni0 x\ncn\0\0\0\2m\0"s)) == "x:bool -> out0:bool");
  // The second difference, 198, takes two bytes.
  CHECK(computes(parsed_netlist("aig 101 100 0 1 1\n203\n\x02\xc6\x01"),
                 [](const Row& in) { return Row{1 - in[0] * in[99]}; }));
  const Circuit constants = parsed_netlist(
      "aag 1 1 0 3 0 0 0\r\n2\r\n0\r\n1\r\n3\r\ni0 Gr\xc3\xb6\xc3\x9f"
      "e 1\r\n");
  CHECK(columns(constants) ==
        "Gr\xc3\xb6\xc3\x9f"
        "e 1:bool -> out0:bool out1:bool out2:bool");
  CHECK(computes(constants, [](const Row& in) { return Row{0, 1, 1 - in[0]}; }));
}

TEST_CASE("bad AIGER files are refused") {
  const std::string head = "aag 3 1 0 1 1\n2\n4\n";
  const std::string binary = "aig 2 1 0 1 1\n4\n";
  check_refusals(Format::aiger,
                 {{"", 1, "a header"},
                  {"aag 1 1 0\n", 1, "a header like"},
                  {"aag 1 0 1 1 0\n2 3\n2\n", 1, "found a latch"},
                  {"aag 2 0 2 1 0\n2 3\n4 2\n2\nl0 state\n", 1, "the latch \"state\" and 1 more"},
                  {"aig 1 1 0 1 0\r\n2\r\n", 1, "found CRLF"},
                  {"aag 1 1 0 2 0\n2\n2\n3\ni0 a\no0 y[0]\n", 7, "a symbol for o1"},
                  {"aag 1 1 0 0 0 1\n", 1, "model checker"},
                  {"aag 0 0 0 1 0\n1\n", 1, "at least one input"},
                  {"aag 1 1 0 0 0\n2\n", 1, "at least one output"},
                  {"aig 4000000000 4000000000 0 1 0\n", 1, "4194304 wires"},
                  {"aig 99999 99999 0 1 0\n", 1, "65536 input bits"},
                  {"aag 1 1 0 1 99999999999999999999\n", 1, "a count"},
                  {"aig 3 1 0 1 1\n", 1, "2 variables"},
                  {"aag 1 1 0 1 0\n3\n2\n", 2, "an even literal"},
                  {head, 4, "the end of the file"},
                  {head + "4 2 2", 4, "a line break"},
                  {head + "4 2\n", 4, "three literals"},
                  {head + "4 2 8\n", 4, "at most 7"},
                  {head + "4 2 6\n", 4, "drives wire 6"},
                  {head + "4 2 5\n", 4, "loop through wire 4"},
                  {head + "2 4 4\n", 4, "one driver for wire 2"},
                  {head + "4 2 2\n6 2 2\n", 5, "a symbol"},
                  {head + "4 2 2\ni1 x\n", 5, "a position below 1"},
                  {head + "4 2 2\ni0 x\ni0 y\n", 6, "one symbol"},
                  {binary + "\x02", 3, "AND 1 of the header's 1"},
                  {binary + "\x05\x01", 3, "at most 4"},
                  {binary + "\0\x01"s, 3, "loop"},
                  {binary + std::string(20, '\x80'), 3, "over five bytes"}});
}

TEST_CASE("a damaged netlist is read or refused, and nothing else") {
  std::mt19937_64 random(1);
  for (const std::string whole : {kFashion, kHierarchy, kAsciiAiger, kBinaryAiger})
    for (std::size_t trial = 0; trial < 1000; ++trial) {
      std::string text = trial < whole.size() ? whole.substr(0, trial) : whole;
      if (trial >= whole.size()) {
        const char byte = whole[random() % whole.size()];
        text[random() % text.size()] = byte;
      }
      const Refusal refusal =
          refusal_of([&] { return netlist::read(*netlist::recognise("f", whole), "f", text); });
      CHECK((refusal.code == ExitCode::success || refusal.text.starts_with("f:")));
    }
}
