// A whole board in Icarus: sends request.hex to its UART at 6 Mbaud, and prints what comes back.
`timescale 1ps / 1ps
module timed_board #(
    parameter int RequestBytes = 1,
    parameter int Replies = 1
);

  localparam int BitPs = 166_667;
  localparam logic [7:0] SlipEnd = 8'hC0;

  logic oscillator = 0, rx = 1;
  wire tx, cts_n;
  logic [7:0] request[RequestBytes];
  logic [7:0] received;
  int delimiters = 0;

  qmtech_10cl006 u_board (
      .oscillator_i(oscillator),
      .uart_rx_i   (rx),
      .uart_tx_o   (tx),
      .uart_rts_ni (1'b0),
      .uart_cts_no (cts_n)
  );

  always #10_000 oscillator = !oscillator;

  initial begin
    $readmemh("request.hex", request);
    for (int at = 0; at < RequestBytes; at++) begin
      wait (cts_n === 1'b0);
      for (int i = -1; i <= 8; i++) #BitPs rx = i < 0 ? 1'b0 : i < 8 ? request[at][i] : 1'b1;
    end
    #(5000 * BitPs) $finish;
  end

  always @(negedge tx) begin
    #(BitPs / 2);
    for (int i = 0; i < 8; i++) #BitPs received[i] = tx;
    #BitPs $display("received %h", received);
    delimiters += received === SlipEnd;
    if (delimiters == 2 * Replies) $finish;
  end

endmodule

// Runs at the frequency that its parameters ask for, if the oscillator is as fast as they say.
module altpll #(
    parameter intended_device_family = "", operation_mode = "", compensate_clock = "",
    parameter width_clock = 5, inclk0_input_frequency = 0, clk0_multiply_by = 1, clk0_divide_by = 1,
    parameter port_inclk0 = "", port_clk0 = "", port_locked = ""
) (
    input  logic [1:0] inclk,
    output logic [4:0] clk,
    output logic       locked
);

  time first_edge;

  initial begin
    #1 {clk, locked} = '0;
    @(posedge inclk[0]) first_edge = $time;
    @(posedge inclk[0]) locked = $time - first_edge == inclk0_input_frequency;
    forever #(inclk0_input_frequency * clk0_divide_by / clk0_multiply_by / 2) clk[0] = !clk[0];
  end

endmodule
