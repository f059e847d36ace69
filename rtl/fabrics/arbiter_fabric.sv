// One Arbiter chain. The rising edge of run_i races itself along two paths, which each challenge
// bit of 1 crosses over. The response is 1 if the upper path ends first.
//
// Routing makes one path longer on an FPGA, so tuning stages follow. A positive tuning_i slows that
// many cells of the upper path, and so favours 0; a negative one, cells of the lower path.
module arbiter_fabric #(
    parameter int unsigned Variant       = 0,
    parameter int unsigned ChallengeBits = 64,
    parameter int unsigned ResponseBits  = 1,
    parameter int unsigned Taps          = 0,
    parameter int unsigned TuningRange   = 31
) (
    input  logic                     run_i,
    input  logic                     closing_i,
    input  logic [ChallengeBits-1:0] challenge_i,
    input  logic [              4:0] tap_i,
    input  logic [              7:0] tuning_i,
    output logic [ ResponseBits-1:0] response_o,
    output logic                     settled_o
);

  localparam int unsigned Stages = ChallengeBits + TuningRange;

  logic [Stages:0] upper, lower;

  assign upper[0] = run_i;
  assign lower[0] = run_i;

  genvar i;
  generate
    for (i = 0; i < ChallengeBits; i = i + 1) begin : g_switch
      lut_cell #(lut_pkg::Mux) u_upper (
          .a_i(upper[i]), .b_i(lower[i]), .c_i(challenge_i[i]), .d_i(1'b0), .y_o(upper[i+1]));
      lut_cell #(lut_pkg::Mux) u_lower (
          .a_i(lower[i]), .b_i(upper[i]), .c_i(challenge_i[i]), .d_i(1'b0), .y_o(lower[i+1]));
    end

    // A buffer's spare inputs choose the way through its LUT, and ways differ by picoseconds.
    for (i = 0; i < TuningRange; i = i + 1) begin : g_tuning
      localparam int unsigned At = ChallengeBits + i;
      logic slow_upper, slow_lower;
      assign slow_upper = $signed(tuning_i) > $signed(8'(i));
      assign slow_lower = $signed(tuning_i) < $signed(8'(-i));
      lut_cell #(lut_pkg::Buffer) u_upper (
          .a_i(upper[At]), .b_i(slow_upper), .c_i(slow_upper), .d_i(slow_upper), .y_o(upper[At+1]));
      lut_cell #(lut_pkg::Buffer) u_lower (
          .a_i(lower[At]), .b_i(slow_lower), .c_i(slow_lower), .d_i(slow_lower), .y_o(lower[At+1]));
    end
  endgenerate

  // The arbiter is a latch of two like gates, since a register's clock and data paths are unlike.
  logic upper_won_n, lower_won_n;
  lut_cell #(lut_pkg::Nand) u_upper_gate (
      .a_i(upper[Stages]), .b_i(lower_won_n), .c_i(1'b0), .d_i(1'b0), .y_o(upper_won_n));
  lut_cell #(lut_pkg::Nand) u_lower_gate (
      .a_i(lower[Stages]), .b_i(upper_won_n), .c_i(1'b0), .d_i(1'b0), .y_o(lower_won_n));

  assign response_o = !upper_won_n && lower_won_n;
  assign settled_o  = upper_won_n != lower_won_n;

endmodule
