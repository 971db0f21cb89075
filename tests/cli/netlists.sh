#!/usr/bin/env bash
# A netlist in each format, from its file to a decrypted table.
# shellcheck source=tests/cli/lib.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/lib.sh"

# A ripple-carry adder in Bristol Fashion, of depth 47 as written.
python3 - >adder.txt <<'PYTHON'
bits, gates, sums, carry = 48, [], [], None
def gate(kind, a, b):
    gates.append(f"2 1 {a} {b} {2 * bits + len(gates)} {kind}")
    return 2 * bits + len(gates) - 1
for i in range(bits):
    sums.append((i, bits + i) if carry is None else (gate("XOR", i, bits + i), carry))
    carry = gate("AND", i, bits + i) if carry is None else gate(
        "XOR", carry, gate("AND", gate("XOR", i, carry), gate("XOR", bits + i, carry)))
for pair in sums:
    gate("XOR", *pair)
print(len(gates), 2 * bits + len(gates), f"\n2 {bits} {bits}\n1 {bits}\n", *(f"\n{line}" for line in gates))
PYTHON
hetool inspect --json adder.txt | holds '.kind == "circuit" and .as_written.depth == 47 and .shallowest.depth <= 7'
make_keys keys --circuit adder.txt
holds '.ring_dimension <= 16384' <keys.json
printf 'in0,in1\n0xffffffffffff,1\n123456789012,987654321098\n' >t.csv
printf 'out0\n0\n1111111110110\n' >expected.csv
encrypt_all keys t
evaluates_to expected.csv adder.txt t.ct
hetool eval adder.txt --clear t.csv | same - expected.csv

# Assertions compute nothing, whether or not yosys removes them.
echo 'module checked(input a, b, output y); assign y = a & b; always @* assert (a || !y); endmodule' >checked.sv
for step in 'chformal -remove' stat; do
  yosys -q -p "read_verilog -sv checked.sv; synth -top checked; $step; write_blif checked.blif"
  printf 'a,b\n1,1\n1,0\n' | hetool eval checked.blif --clear - | same - <(printf 'y\n1\n0\n')
done

# What yosys writes.
echo 'module times(input [3:0] a, b, output [7:0] product); assign product = a * b; endmodule' >times.v
yosys -q -p 'synth -top times; write_blif times.blif; aigmap; write_aiger -symbols times.aig; write_aiger -ascii -symbols times.aag' times.v
(echo a,b && printf '%s\n' {0..15},{0..15}) >t.csv
awk -F, '{ print NR == 1 ? "product" : $1 * $2 }' t.csv >expected.csv
for netlist in times.blif times.aig times.aag; do
  make_keys keys --circuit $netlist
  encrypt_all keys t
  evaluates_to expected.csv $netlist t.ct
done

echo 'module hold(input clock, d, output reg q); always @(posedge clock) q <= d; endmodule' >hold.v
yosys -q -p 'synth -top hold; write_blif hold.blif' hold.v
refused 2 'latch' paramgen --circuit hold.blif -o new.json
printf '.model ring\n.inputs a\n.outputs y\n.names a z y\n11 1\n.names y z\n0 1\n.end\n' >ring.blif
refused 2 'loop' paramgen --circuit ring.blif -o new.json
make_keys keys --depth 1
hetool encrypt --key keys/public.key --type u4 t.csv -o t.ct
refused 2 'odd plaintext modulus' eval times.blif --key keys/eval.key t.ct -o new.ct
