// The Trenz/Arrow CYC1000. Channel B of its FT2232H is the UART.
module cyc1000 (
    input  logic oscillator_i,
    input  logic uart_rx_i,
    output logic uart_tx_o,
    input  logic uart_rts_ni,
    output logic uart_cts_no,
    output logic led_o          // lit while a request is served
);

  instrument #(
      .OscillatorMHz(12),
      .VoterLanes   (32)
  ) u_instrument (
      .oscillator_i,
      .rx_i  (uart_rx_i),
      .tx_o  (uart_tx_o),
      .rts_ni(uart_rts_ni),
      .cts_no(uart_cts_no),
      .busy_o(led_o)
  );

endmodule
