// A Ring Oscillator PUF. Each half of the challenge, highest bit first, names one of the rings, and
// only those two run. The response is 1 if the first is the sooner to make 1,024 turns.
module ring_oscillator_fabric #(
    parameter int unsigned Variant       = 0,
    parameter int unsigned ChallengeBits = 16,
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

  localparam int unsigned NumberBits = ChallengeBits / 2;
  localparam int unsigned Rings = 2 ** NumberBits;
  // With a NAND gate, four buffers keep a ring slow enough to clock a register.
  localparam int unsigned Buffers = 4;
  localparam int unsigned TurnBits = 10;

  logic [NumberBits-1:0] first, second;
  logic [Rings-1:0] ring;
  logic first_done, second_done;

  genvar i, j;
  generate
    for (i = 0; i < NumberBits; i = i + 1) begin : g_number
      assign first[NumberBits-1-i]  = challenge_i[i];
      assign second[NumberBits-1-i] = challenge_i[NumberBits+i];
    end

    for (i = 0; i < Rings; i = i + 1) begin : g_ring
      logic chosen;
      logic [Buffers:0] path;
      assign chosen  = first == NumberBits'(i) || second == NumberBits'(i);
      assign ring[i] = path[Buffers];
      lut_cell #(~(lut_pkg::A & lut_pkg::B & lut_pkg::C)) u_gate (
          .a_i(ring[i]), .b_i(run_i), .c_i(chosen), .d_i(1'b0), .y_o(path[0]));
      for (j = 0; j < Buffers; j = j + 1) begin : g_buffer
        lut_cell #(lut_pkg::Buffer) u_buffer (
            .a_i(path[j]), .b_i(1'b0), .c_i(1'b0), .d_i(1'b0), .y_o(path[j+1]));
      end
    end

    for (i = 0; i < 2; i = i + 1) begin : g_counter
      logic turn, done_q;
      logic [TurnBits-1:0] turns_q;
      assign turn = ring[i==0?first : second];

      always_ff @(posedge turn or negedge run_i) begin
        if (!run_i) {done_q, turns_q} <= '0;
        else if (!done_q) {done_q, turns_q} <= {done_q, turns_q} + 1'b1;
      end
    end
  endgenerate

  assign first_done  = g_counter[0].done_q;
  assign second_done = g_counter[1].done_q;

  logic second_was_done_q;
  always_ff @(posedge first_done) second_was_done_q <= second_done;

  // A ring against itself would show only which counter is nearer.
  assign response_o = first == second || (first_done && !second_was_done_q);
  // Too short a run ends before either ring has won.
  assign settled_o  = first_done || second_done;

endmodule
