// Keeps a reading between two limits, and says whether it had to.
module clamp (
    input  [15:0] reading, low, high,
    output [15:0] clamped,
    output        changed
);
  assign clamped = reading < low ? low : reading > high ? high : reading;
  assign changed = clamped != reading;
endmodule
