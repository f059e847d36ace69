// A timed model of the Cyclone 10 LP's LUT. Each of the sixteen ways through it has its own delay,
// and a pulse shorter than that delay is swallowed.
`timescale 1ps / 1ps
module cyclone10lp_lcell_comb #(
    parameter logic [15:0] lut_mask = '0,
    parameter sum_lutc_input = "",
    parameter dont_touch = "",
    // Picoseconds, 16 bits for each value of {datad, datac, datab, dataa} once it has changed.
    parameter logic [255:0] Delays = {{2{16'd265}}, {14{16'd250}}}
) (
    input  logic dataa,
    input  logic datab,
    input  logic datac,
    input  logic datad,
    output logic combout
);

  // As a tree of multiplexers, so that an unknown input that does not matter does no harm.
  wire [7:0] eight = datad ? lut_mask[15:8] : lut_mask[7:0];
  wire [3:0] four = datac ? eight[7:4] : eight[3:0];
  wire [1:0] two = datab ? four[3:2] : four[1:0];
  wire value = dataa ? two[1] : two[0];

  bit [3:0] way;
  int latest = 0, arrived = 0;

  always begin
    way = {datad, datac, datab, dataa};
    latest = latest + 1;
    arrived <= #(Delays[16*way+:16]) latest;
    @(value);
  end

  always @(arrived) if (arrived == latest) combout = value;

endmodule
