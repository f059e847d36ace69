// Undoes SLIP and stores each frame in one of two slots of block RAM. A frame is offered only
// once its CRC has been found good; a damaged one vanishes. One slot fills as the other is read.
module frame_receiver #(
    parameter int unsigned SlotBits = 11
) (
    input logic clk_i,
    input logic rst_i,

    input  logic       valid_i,
    input  logic [7:0] data_i,
    output logic       ready_o,

    // The oldest frame. Its length counts the CRC, and is all ones if the frame did not fit.
    output logic                frame_o,
    output logic [SlotBits-1:0] length_o,
    output logic [         7:0] data_o,
    input  logic                next_i,    // moves data_o on by a byte
    input  logic                release_i  // frees the slot
);

  localparam int unsigned ShortestFrame = wire_pkg::FrameHeaderBytes + wire_pkg::FrameCrcBytes;

  (* no_rw_check *) logic [7:0] memory[2**(SlotBits+1)];
  logic [1:0] full_q;
  logic [SlotBits-1:0] first_length_q, second_length_q;

  logic write_slot_q;
  logic [SlotBits-1:0] write_at_q;
  logic escaped_q, damaged_q;
  logic [31:0] crc_q;
  logic [7:0] plain;

  logic read_slot_d, read_slot_q;
  logic [SlotBits-1:0] read_at_d, read_at_q;

  assign ready_o = !full_q[write_slot_q];
  assign plain = !escaped_q ? data_i
               : data_i == wire_pkg::SlipEscapedEnd ? wire_pkg::SlipEnd : wire_pkg::SlipEscape;

  assign frame_o = full_q[read_slot_q];
  assign length_o = read_slot_q ? second_length_q : first_length_q;
  assign read_slot_d = read_slot_q ^ release_i;
  assign read_at_d = release_i ? '0 : read_at_q + SlotBits'(next_i);

  always_ff @(posedge clk_i) begin
    data_o      <= memory[{read_slot_d, read_at_d}];
    read_slot_q <= read_slot_d;
    read_at_q   <= read_at_d;
    if (release_i) full_q[read_slot_q] <= 1'b0;

    if (valid_i && ready_o) begin
      escaped_q <= 1'b0;
      if (data_i == wire_pkg::SlipEnd) begin
        if (crc_q == crc_pkg::Residue && write_at_q >= SlotBits'(ShortestFrame) && !escaped_q &&
            !damaged_q) begin
          full_q[write_slot_q] <= 1'b1;
          write_slot_q         <= !write_slot_q;
          if (write_slot_q) second_length_q <= write_at_q;
          else first_length_q <= write_at_q;
        end
        write_at_q <= '0;
        damaged_q  <= 1'b0;
        crc_q      <= crc_pkg::Start;
      end else if (data_i == wire_pkg::SlipEscape && !escaped_q) begin
        escaped_q <= 1'b1;
      end else begin
        if (escaped_q && data_i != wire_pkg::SlipEscapedEnd &&
            data_i != wire_pkg::SlipEscapedEscape) begin
          damaged_q <= 1'b1;
        end
        memory[{write_slot_q, write_at_q}] <= plain;
        if (write_at_q != '1) write_at_q <= write_at_q + 1'b1;
        crc_q <= crc_pkg::update(crc_q, plain);
      end
    end

    if (rst_i) begin
      full_q       <= '0;
      write_slot_q <= 1'b0;
      write_at_q   <= '0;
      escaped_q    <= 1'b0;
      damaged_q    <= 1'b0;
      crc_q        <= crc_pkg::Start;
      read_slot_q  <= 1'b0;
      read_at_q    <= '0;
    end
  end

endmodule
