// A Hybrid Boolean Network. Each node is the XOR of three nodes, behind a multiplexer that holds it
// at its challenge bit. run_i lets all go, and after tap_i + 1 pairs of inverters captures them.
// Variant is the wiring: wire_pkg::WiringRegular or WiringSelf.
module hbn_fabric #(
    parameter int unsigned Variant       = 0,
    parameter int unsigned ChallengeBits = 256,
    parameter int unsigned ResponseBits  = 256,
    parameter int unsigned Taps          = 20,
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

  localparam logic [24*256-1:0] Wiring =
      Variant == 32'(wire_pkg::WiringSelf) ? hbn_wiring_pkg::Self : hbn_wiring_pkg::Regular;

  logic let_go, capture;
  logic [ChallengeBits-1:0] node;

  delay_line #(
      .Taps(Taps)
  ) u_delay_line (
      .edge_i (run_i),
      .tap_i  (tap_i),
      .early_o(let_go),
      .late_o (capture)
  );

  genvar i;
  generate
    for (i = 0; i < ChallengeBits; i = i + 1) begin : g_node
      localparam logic [23:0] Inputs = Wiring[24*(255-i)+:24];
      logic parity;
      lut_cell #(lut_pkg::Xor3) u_xor (
          .a_i(node[Inputs[23:16]]), .b_i(node[Inputs[15:8]]), .c_i(node[Inputs[7:0]]),
          .d_i(1'b0), .y_o(parity));
      lut_cell #(lut_pkg::Mux) u_hold (
          .a_i(challenge_i[i]), .b_i(parity), .c_i(let_go), .d_i(1'b0), .y_o(node[i]));
    end
  endgenerate

  always_ff @(posedge capture) response_o <= node;

  // Too short a run ends before the capture.
  assign settled_o = capture;

endmodule
