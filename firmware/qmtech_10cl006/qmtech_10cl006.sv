// The QMTECH 10CL006 core board, with channel B of an FT2232H module on header J3 as the UART.
module qmtech_10cl006 (
    input  logic oscillator_i,
    input  logic uart_rx_i,
    output logic uart_tx_o,
    input  logic uart_rts_ni,
    output logic uart_cts_no
);

  // Eight lanes leave room for the fabrics. An HBN vote then takes 32 cycles to count.
  instrument #(
      .OscillatorMHz(50),
      .VoterLanes   (8)
  ) u_instrument (
      .oscillator_i,
      .rx_i  (uart_rx_i),
      .tx_o  (uart_tx_o),
      .rts_ni(uart_rts_ni),
      .cts_no(uart_cts_no),
      .busy_o()
  );

endmodule
