// Turns a stream of bytes into frames: a delimiter, the bytes and their CRC escaped, a delimiter.
module frame_sender (
    input logic clk_i,
    input logic rst_i,

    input  logic       valid_i,
    input  logic [7:0] data_i,
    input  logic       last_i,   // of its frame
    output logic       ready_o,

    output logic       valid_o,
    output logic [7:0] data_o,
    input  logic       ready_i,

    output logic busy_o
);

  typedef enum logic [1:0] {
    Idle,
    Body,
    Crc,
    Close
  } state_e;

  state_e state_q;
  logic [31:0] crc_q;
  logic [1:0] crc_byte_q;
  logic escaping_q;  // the second byte of an escape is due
  logic was_end_q;
  logic advance;
  logic [7:0] plain;

  assign advance = !valid_o || ready_i;
  assign ready_o = advance && !escaping_q && state_q == Body;
  assign plain   = state_q == Crc ? ~crc_q[7:0] : data_i;
  assign busy_o  = state_q != Idle || valid_o;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      state_q    <= Idle;
      valid_o    <= 1'b0;
      escaping_q <= 1'b0;
      crc_byte_q <= '0;
    end else if (advance) begin
      valid_o <= 1'b1;
      if (escaping_q) begin
        data_o     <= was_end_q ? wire_pkg::SlipEscapedEnd : wire_pkg::SlipEscapedEscape;
        escaping_q <= 1'b0;
      end else if (state_q == Close || (state_q == Idle && valid_i)) begin
        data_o  <= wire_pkg::SlipEnd;
        crc_q   <= crc_pkg::Start;
        state_q <= state_q == Idle ? Body : Idle;
      end else if (state_q == Crc || valid_i) begin
        if (plain == wire_pkg::SlipEnd || plain == wire_pkg::SlipEscape) begin
          data_o     <= wire_pkg::SlipEscape;
          escaping_q <= 1'b1;
          was_end_q  <= plain == wire_pkg::SlipEnd;
        end else begin
          data_o <= plain;
        end
        if (state_q == Body) begin
          crc_q <= crc_pkg::update(crc_q, data_i);
          if (last_i) state_q <= Crc;
        end else begin
          crc_q      <= crc_q >> 8;
          crc_byte_q <= crc_byte_q + 1'b1;
          if (crc_byte_q == '1) state_q <= Close;
        end
      end else begin
        valid_o <= 1'b0;
      end
    end
  end

endmodule
