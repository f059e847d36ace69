// Makes two copies of an edge, tap_i + 1 pairs of inverters apart. Choosing the tap takes five
// LUTs, so the early copy passes five LUTs too.
module delay_line #(
    parameter int unsigned Taps = 20  // up to 32
) (
    input  logic       edge_i,
    input  logic [4:0] tap_i,
    output logic       early_o,
    output logic       late_o
);

  localparam int unsigned Levels = 5;

  logic [Taps:0] line;
  // Level 0 is the taps, and each further level has half as many.
  logic [32*(Levels+1)-1:0] tree;
  logic [Levels:0] early;

  assign line[0]  = edge_i;
  assign early[0] = edge_i;
  assign early_o  = early[Levels];
  assign late_o   = tree[32*Levels];

  genvar i, level;
  generate
    for (i = 0; i < Taps; i = i + 1) begin : g_tap
      logic inverted;
      lut_cell #(lut_pkg::Inverter) u_first (
          .a_i(line[i]), .b_i(1'b0), .c_i(1'b0), .d_i(1'b0), .y_o(inverted));
      lut_cell #(lut_pkg::Inverter) u_second (
          .a_i(inverted), .b_i(1'b0), .c_i(1'b0), .d_i(1'b0), .y_o(line[i+1]));
      assign tree[i] = line[i+1];
    end

    for (level = 0; level < Levels; level = level + 1) begin : g_level
      localparam int unsigned Inputs = (Taps + 2 ** level - 1) / 2 ** level;
      for (i = 0; i < Inputs; i = i + 2) begin : g_choice
        localparam int unsigned Even = 32 * level + i;
        localparam int unsigned Odd = i + 1 < Inputs ? Even + 1 : Even;
        lut_cell #(lut_pkg::Mux) u_mux (
            .a_i(tree[Even]), .b_i(tree[Odd]), .c_i(tap_i[level]), .d_i(1'b0),
            .y_o(tree[32*(level+1)+i/2]));
      end
      lut_cell #(lut_pkg::Buffer) u_match (
          .a_i(early[level]), .b_i(1'b0), .c_i(1'b0), .d_i(1'b0), .y_o(early[level+1]));
    end
  endgenerate

endmodule
