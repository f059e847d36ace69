// The voter and the two halves of the framing, side by side, with every handshake on a port.
module units (
    input logic clk_i,
    input logic rst_i,

    // Chooses between the voters of the two boards.
    input  logic         narrow_i,
    input  logic [ 11:0] votes_i,
    input  logic [  7:0] last_bit_i,
    input  logic [  2:0] count_bytes_i,
    input  logic         vote_valid_i,
    input  logic [255:0] vote_i,
    output logic         vote_ready_o,
    output logic         readout_valid_o,
    output logic [  7:0] readout_data_o,
    input  logic         readout_ready_i,
    output logic         voting_o,

    input  logic       wire_valid_i,
    input  logic [7:0] wire_data_i,
    output logic       wire_ready_o,
    output logic       frame_o,
    output logic [6:0] frame_length_o,
    output logic [7:0] frame_data_o,
    input  logic       frame_next_i,
    input  logic       frame_release_i,

    input  logic       body_valid_i,
    input  logic [7:0] body_data_i,
    input  logic       body_last_i,
    output logic       body_ready_o,
    output logic       wire_valid_o,
    output logic [7:0] wire_data_o,
    input  logic       wire_ready_i,
    output logic       sending_o
);

  logic [1:0] vote_ready, readout_valid, voting;
  logic [7:0] readout_data[2];

  for (genvar narrow = 0; narrow < 2; narrow++) begin : g_voter
    voter #(
        .Lanes(narrow ? 8 : 32)
    ) u_voter (
        .clk_i,
        .rst_i,
        .votes_i,
        .last_bit_i,
        .count_bytes_i,
        .vote_valid_i(vote_valid_i && narrow_i == narrow),
        .vote_i,
        .vote_ready_o(vote_ready[narrow]),
        .valid_o     (readout_valid[narrow]),
        .data_o      (readout_data[narrow]),
        .ready_i     (readout_ready_i),
        .busy_o      (voting[narrow])
    );
  end

  assign vote_ready_o    = vote_ready[narrow_i];
  assign readout_valid_o = readout_valid[narrow_i];
  assign readout_data_o  = readout_data[narrow_i];
  assign voting_o        = voting[narrow_i];

  // Small slots, so that frames often overflow them.
  frame_receiver #(
      .SlotBits(7)
  ) u_receiver (
      .clk_i,
      .rst_i,
      .valid_i  (wire_valid_i),
      .data_i   (wire_data_i),
      .ready_o  (wire_ready_o),
      .frame_o,
      .length_o (frame_length_o),
      .data_o   (frame_data_o),
      .next_i   (frame_next_i),
      .release_i(frame_release_i)
  );

  frame_sender u_sender (
      .clk_i,
      .rst_i,
      .valid_i(body_valid_i),
      .data_i (body_data_i),
      .last_i (body_last_i),
      .ready_o(body_ready_o),
      .valid_o(wire_valid_o),
      .data_o (wire_data_o),
      .ready_i(wire_ready_i),
      .busy_o (sending_o)
  );

endmodule
