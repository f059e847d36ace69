// One Bistable Ring: an even number of inverting stages, each one of two NOR gates as its challenge
// bit chooses. Held, every stage is 0, which no stable state allows. Let go, the ring oscillates
// and then falls into 0101... or 1010..., as the delays of the chosen gates decide.
module bistable_ring_fabric #(
    parameter int unsigned Variant       = 0,
    parameter int unsigned ChallengeBits = 64,
    parameter int unsigned ResponseBits  = 1,
    parameter int unsigned Taps          = 0,
    parameter int unsigned TuningRange   = 0
) (
    input  logic                     run_i,
    input  logic                     closing_i,
    input  logic [ChallengeBits-1:0] challenge_i,
    input  logic [              4:0] tap_i,
    input  logic [              7:0] tuning_i,
    output logic [ ResponseBits-1:0] response_o,
    output logic                     settled_o
);

  // The inverse of a, while the ring runs (b) and the challenge bit (c) chooses this gate.
  localparam logic [15:0] FirstGate = ~lut_pkg::A & lut_pkg::B & ~lut_pkg::C;
  localparam logic [15:0] SecondGate = ~lut_pkg::A & lut_pkg::B & lut_pkg::C;

  logic [ChallengeBits-1:0] stage;

  genvar i;
  generate
    for (i = 0; i < ChallengeBits; i = i + 1) begin : g_stage
      localparam int unsigned Previous = (i + ChallengeBits - 1) % ChallengeBits;
      logic first, second;
      lut_cell #(FirstGate) u_first (
          .a_i(stage[Previous]), .b_i(run_i), .c_i(challenge_i[i]), .d_i(1'b0), .y_o(first));
      lut_cell #(SecondGate) u_second (
          .a_i(stage[Previous]), .b_i(run_i), .c_i(challenge_i[i]), .d_i(1'b0), .y_o(second));
      lut_cell #(lut_pkg::Mux) u_mux (
          .a_i(first), .b_i(second), .c_i(challenge_i[i]), .d_i(1'b0), .y_o(stage[i]));
    end
  endgenerate

  // Two samples of an oscillating ring can agree, so edges are caught instead. An edge that is
  // still travelling passes this stage within the closing cycles, which outlast a trip round.
  logic rose_q, fell_q;

  always_ff @(posedge stage[ChallengeBits-1] or negedge closing_i) begin
    if (!closing_i) rose_q <= 1'b0;
    else rose_q <= 1'b1;
  end

  always_ff @(negedge stage[ChallengeBits-1] or negedge closing_i) begin
    if (!closing_i) fell_q <= 1'b0;
    else fell_q <= 1'b1;
  end

  assign response_o = stage[ChallengeBits-1];
  assign settled_o  = !rose_q && !fell_q;

endmodule
