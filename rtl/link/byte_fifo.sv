// A queue of bytes in one block RAM.
module byte_fifo #(
    parameter int unsigned AddressBits = 10
) (
    input logic clk_i,
    input logic rst_i,

    input  logic       valid_i,
    input  logic [7:0] data_i,
    output logic       ready_o,

    output logic       valid_o,
    output logic [7:0] data_o,
    input  logic       ready_i,

    output logic half_full_o,
    output logic empty_o
);

  (* no_rw_check *) logic [7:0] memory[2**AddressBits];
  logic [AddressBits-1:0] write_at_q, read_at_q, stored;

  assign stored      = write_at_q - read_at_q;
  assign ready_o     = stored != '1;
  assign half_full_o = stored[AddressBits-1];
  assign empty_o     = stored == 0 && !valid_o;

  always_ff @(posedge clk_i) begin
    if (!valid_o || ready_i) begin
      valid_o <= stored != 0;
      if (stored != 0) begin
        data_o    <= memory[read_at_q];
        read_at_q <= read_at_q + 1'b1;
      end
    end

    if (valid_i && ready_o) begin
      memory[write_at_q] <= data_i;
      write_at_q         <= write_at_q + 1'b1;
    end

    if (rst_i) begin
      write_at_q <= '0;
      read_at_q  <= '0;
      valid_o    <= 1'b0;
    end
  end

endmodule
