// One look-up table that synthesis may neither merge, move nor drop: a keep attribute is not enough
// for that. This is the only module of rtl/ that names a vendor's primitive.
module lut_cell #(
    // Bit {d, c, b, a} is the output for those inputs.
    parameter logic [15:0] Mask = 16'h0000
) (
    input  logic a_i,
    input  logic b_i,
    input  logic c_i,
    input  logic d_i,
    output logic y_o
);

  cyclone10lp_lcell_comb #(
      .lut_mask      (Mask),
      .sum_lutc_input("datac"),
      .dont_touch    ("on")
  ) u_lut (
      .dataa  (a_i),
      .datab  (b_i),
      .datac  (c_i),
      .datad  (d_i),
      .combout(y_o)
  );

endmodule
