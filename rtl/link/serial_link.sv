// Frames over a UART with RTS/CTS. A queue each way lets the link run while the fabric does.
module serial_link (
    input logic clk_i,
    input logic rst_i,

    input  logic [3:0] clocks_per_bit_i,
    input  logic       rx_i,
    output logic       tx_o,
    input  logic       rts_ni,
    output logic       cts_no,

    // Requests, as frame_receiver offers them.
    output logic                             request_o,
    output logic [station_pkg::SlotBits-1:0] request_length_o,
    output logic [                      7:0] request_data_o,
    input  logic                             request_next_i,
    input  logic                             request_release_i,

    input  logic       reply_valid_i,
    input  logic [7:0] reply_data_i,
    input  logic       reply_last_i,
    output logic       reply_ready_o,

    output logic busy_o
);

  logic received_valid, inbox_valid, inbox_ready, inbox_half_full, inbox_empty;
  logic framed_valid, framed_ready, outbox_valid, outbox_ready, outbox_empty;
  logic [7:0] received, inbox, framed, outbox;
  logic framing, transmitting;

  uart_receiver u_uart_receiver (
      .clk_i,
      .rst_i,
      .clocks_per_bit_i,
      .rx_i,
      .valid_o(received_valid),
      .data_o (received)
  );

  // Only a host that ignores CTS# can fill this. The bytes then lost fail their frame's CRC.
  byte_fifo u_inbox (
      .clk_i,
      .rst_i,
      .valid_i    (received_valid),
      .data_i     (received),
      .ready_o    (),
      .valid_o    (inbox_valid),
      .data_o     (inbox),
      .ready_i    (inbox_ready),
      .half_full_o(inbox_half_full),
      .empty_o    (inbox_empty)
  );

  frame_receiver #(
      .SlotBits(station_pkg::SlotBits)
  ) u_frame_receiver (
      .clk_i,
      .rst_i,
      .valid_i  (inbox_valid),
      .data_i   (inbox),
      .ready_o  (inbox_ready),
      .frame_o  (request_o),
      .length_o (request_length_o),
      .data_o   (request_data_o),
      .next_i   (request_next_i),
      .release_i(request_release_i)
  );

  frame_sender u_frame_sender (
      .clk_i,
      .rst_i,
      .valid_i(reply_valid_i),
      .data_i (reply_data_i),
      .last_i (reply_last_i),
      .ready_o(reply_ready_o),
      .valid_o(framed_valid),
      .data_o (framed),
      .ready_i(framed_ready),
      .busy_o (framing)
  );

  byte_fifo u_outbox (
      .clk_i,
      .rst_i,
      .valid_i    (framed_valid),
      .data_i     (framed),
      .ready_o    (framed_ready),
      .valid_o    (outbox_valid),
      .data_o     (outbox),
      .ready_i    (outbox_ready),
      .half_full_o(),
      .empty_o    (outbox_empty)
  );

  uart_transmitter u_uart_transmitter (
      .clk_i,
      .rst_i,
      .clocks_per_bit_i,
      .rts_ni,
      .tx_o,
      .valid_i(outbox_valid),
      .data_i (outbox),
      .ready_o(outbox_ready),
      .busy_o (transmitting)
  );

  always_ff @(posedge clk_i) begin
    // An FTDI chip may send three more characters after CTS# rises; there is room for 512.
    cts_no <= rst_i || inbox_half_full;
    busy_o <= !inbox_empty || request_o || framing || !outbox_empty || transmitting;
  end

endmodule
