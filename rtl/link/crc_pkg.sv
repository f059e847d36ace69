// CRC-32 as zlib computes it. A frame carries the complement of the register, lowest byte first.
package crc_pkg;

  localparam logic [31:0] Polynomial = 32'hEDB8_8320;
  localparam logic [31:0] Start = 32'hFFFF_FFFF;
  // What the register holds after any bytes and their own CRC.
  localparam logic [31:0] Residue = 32'hDEBB_20E3;

  function automatic logic [31:0] update(input logic [31:0] crc, input logic [7:0] data);
    update = crc ^ 32'(data);
    for (int i = 0; i < 8; i++) update = (update >> 1) ^ ({32{update[0]}} & Polynomial);
  endfunction

endpackage
