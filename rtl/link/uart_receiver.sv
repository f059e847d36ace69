// Receives 8N1 characters. One without its stop bit is dropped, so its frame fails the CRC.
module uart_receiver (
    input logic clk_i,
    input logic rst_i,

    input logic [3:0] clocks_per_bit_i,
    input logic       rx_i,              // asynchronous

    output logic       valid_o,  // for one cycle
    output logic [7:0] data_o
);

  logic [1:0] rx_q;
  logic [3:0] bits_left_q;  // 10 at the start bit, 1 at the stop bit, 0 between characters
  logic [3:0] wait_q;  // until the middle of the next bit
  logic       line_q;  // rx_q[1], a cycle after it announced the start bit

  always_ff @(posedge clk_i) begin
    rx_q    <= {rx_q[0], rx_i};
    line_q  <= rx_q[1];
    valid_o <= 1'b0;

    if (bits_left_q != 0 && wait_q != 0) begin
      wait_q <= wait_q - 1'b1;
    end else if (bits_left_q > 1) begin
      // A start bit that is high again by its middle was a glitch.
      bits_left_q <= bits_left_q == 10 && line_q ? '0 : bits_left_q - 1'b1;
      wait_q      <= clocks_per_bit_i - 1'b1;
      data_o      <= {line_q, data_o[7:1]};
    end else begin
      valid_o     <= bits_left_q == 1 && line_q;
      bits_left_q <= line_q && !rx_q[1] ? 4'd10 : 4'd0;
      wait_q      <= (clocks_per_bit_i - 1'b1) >> 1;
    end

    if (rst_i) bits_left_q <= '0;
  end

endmodule
