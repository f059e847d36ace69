// Truth tables for lut_cell. Write its function in A, B, C and D, as in `lut_pkg::A ^ lut_pkg::B`.
package lut_pkg;

  localparam logic [15:0] A = 16'hAAAA;
  localparam logic [15:0] B = 16'hCCCC;
  localparam logic [15:0] C = 16'hF0F0;
  localparam logic [15:0] D = 16'hFF00;

  localparam logic [15:0] Buffer = A;
  localparam logic [15:0] Inverter = ~A;
  localparam logic [15:0] Nand = ~(A & B);
  localparam logic [15:0] Xor3 = A ^ B ^ C;
  localparam logic [15:0] Mux = (~C & A) | (C & B);  // c ? b : a

endpackage
