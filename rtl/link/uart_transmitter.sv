// Sends 8N1 characters back to back, and starts none while the far end's RTS# is high.
module uart_transmitter (
    input logic clk_i,
    input logic rst_i,

    input  logic [3:0] clocks_per_bit_i,
    input  logic       rts_ni,            // asynchronous
    output logic       tx_o,

    input  logic       valid_i,
    input  logic [7:0] data_i,
    output logic       ready_o,
    output logic       busy_o
);

  logic [1:0] rts_nq;
  logic [8:0] bits_q;  // data and stop bits still to come
  logic [3:0] wait_q;  // until the end of the present bit

  assign busy_o  = bits_q != 0 || wait_q != 0;
  assign ready_o = !busy_o && !rts_nq[1];

  always_ff @(posedge clk_i) begin
    rts_nq <= {rts_nq[0], rts_ni};

    if (rst_i) begin
      tx_o   <= 1'b1;
      bits_q <= '0;
      wait_q <= '0;
    end else if (wait_q != 0) begin
      wait_q <= wait_q - 1'b1;
    end else if (bits_q != 0) begin
      tx_o   <= bits_q[0];
      bits_q <= bits_q >> 1;
      wait_q <= clocks_per_bit_i - 1'b1;
    end else if (valid_i && ready_o) begin
      tx_o   <= 1'b0;
      bits_q <= {1'b1, data_i};
      wait_q <= clocks_per_bit_i - 1'b1;
    end
  end

endmodule
