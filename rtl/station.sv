// All the clocked logic of a board, from the UART's pins to the fabrics' (docs/gateware.md):
//
//   serial_link -> request_decoder -> sequencer -> [fabric] -> response_synchroniser -> voter
//   serial_link <- reply_writer <---------------------------------------------------------'
module station #(
    parameter int unsigned VoterLanes = 32
) (
    input logic clk_i,  // station_pkg::ClockHz
    input logic rst_i,  // synchronous

    // Constants of the image.
    input logic                         simulated_i,
    input logic                  [63:0] image_i,
    input station_pkg::fabrics_t        fabrics_i,
    // Low on silicon. High cuts a UART bit, a hold and a run to one cycle each, since a simulated
    // wire and fabric need no time and a simulator pays for every cycle.
    input logic                         hurry_i,

    input  logic rx_i,
    output logic tx_o,
    input  logic rts_ni,
    output logic cts_no,
    output logic busy_o,

    // To fabric_bank, or to what stands in for it.
    output logic [                               7:0] fabric_o,
    output logic [       station_pkg::MostChains-1:0] chains_o,
    output logic [     8*station_pkg::MostChains-1:0] tuning_o,
    output logic [station_pkg::MostChallengeBits-1:0] challenge_o,
    output logic [                               4:0] tap_o,
    output logic                                      run_o,
    output logic                                      closing_o,
    input  logic [ station_pkg::MostResponseBits-1:0] response_i,
    input  logic                                      settled_i
);

  logic request, header_next, challenge_next, start, done;
  logic [station_pkg::SlotBits-1:0] request_length;
  logic [7:0] request_data;

  logic [7:0] reply_type, refusal;
  logic [31:0] reply_sequence, session;
  logic reply_valid, reply_last, reply_ready;
  logic [7:0] reply_data;

  logic [station_pkg::SlotBits-1:0] challenges;
  logic [5:0] challenge_bytes;
  logic [4:0] last_tap;
  logic [31:0] tap_mask;
  logic [15:0] rounds, run_cycles;
  logic [station_pkg::VoteBits-1:0] votes;
  logic [7:0] hold_cycles;
  logic [$clog2(station_pkg::MostResponseBits)-1:0] last_bit;
  logic [2:0] count_bytes;

  logic measure, sequencing, synchronising, voting;
  logic sample, room_for_sample, vote_valid, vote_settled, vote_ready;
  logic [station_pkg::MostResponseBits-1:0] vote;
  logic readout_valid, readout_ready;
  logic [7:0] readout_data;

  assign measure = start && reply_type == wire_pkg::FrameReadouts;

  serial_link u_link (
      .clk_i,
      .rst_i,
      .clocks_per_bit_i (hurry_i ? 4'd1 : 4'(station_pkg::ClocksPerBit)),
      .rx_i,
      .tx_o,
      .rts_ni,
      .cts_no,
      .request_o        (request),
      .request_length_o (request_length),
      .request_data_o   (request_data),
      .request_next_i   (header_next || challenge_next),
      .request_release_i(done),
      .reply_valid_i    (reply_valid),
      .reply_data_i     (reply_data),
      .reply_last_i     (reply_last),
      .reply_ready_o    (reply_ready),
      .busy_o
  );

  request_decoder u_decoder (
      .clk_i,
      .rst_i,
      .fabrics_i,
      .request_i        (request),
      .length_i         (request_length),
      .data_i           (request_data),
      .next_o           (header_next),
      .start_o          (start),
      .done_i           (done),
      .reply_type_o     (reply_type),
      .refusal_o        (refusal),
      .sequence_o       (reply_sequence),
      .session_o        (session),
      .fabric_o,
      .chains_o,
      .tuning_o,
      .challenges_o     (challenges),
      .challenge_bytes_o(challenge_bytes),
      .last_tap_o       (last_tap),
      .tap_mask_o       (tap_mask),
      .rounds_o         (rounds),
      .votes_o          (votes),
      .hold_cycles_o    (hold_cycles),
      .run_cycles_o     (run_cycles),
      .last_bit_o       (last_bit),
      .count_bytes_o    (count_bytes)
  );

  sequencer u_sequencer (
      .clk_i,
      .rst_i,
      .start_i          (measure),
      .busy_o           (sequencing),
      .challenges_i     (challenges),
      .challenge_bytes_i(challenge_bytes),
      .last_tap_i       (last_tap),
      .tap_mask_i       (tap_mask),
      .rounds_i         (rounds),
      .votes_i          (votes),
      .hold_cycles_i    (hurry_i ? 8'd1 : hold_cycles),
      .run_cycles_i     (hurry_i ? 16'd1 : run_cycles),
      .data_i           (request_data),
      .next_o           (challenge_next),
      .challenge_o,
      .tap_o,
      .run_o,
      .closing_o,
      .may_run_i        (room_for_sample),
      .sample_o         (sample)
  );

  response_synchroniser u_synchroniser (
      .clk_i,
      .rst_i,
      .response_i,
      .settled_i,
      .sample_i (sample),
      .room_o   (room_for_sample),
      .valid_o  (vote_valid),
      .vote_o   (vote),
      .settled_o(vote_settled),
      .ready_i  (vote_ready),
      .busy_o   (synchronising)
  );

  voter #(
      .Lanes(VoterLanes)
  ) u_voter (
      .clk_i,
      .rst_i,
      .votes_i      (votes),
      .last_bit_i   (last_bit),
      .count_bytes_i(count_bytes),
      .vote_valid_i (vote_valid),
      .vote_i       (vote),
      .vote_ready_o (vote_ready),
      .valid_o      (readout_valid),
      .data_o       (readout_data),
      .ready_i      (readout_ready),
      .busy_o       (voting)
  );

  reply_writer u_writer (
      .clk_i,
      .rst_i,
      .simulated_i,
      .image_i,
      .fabrics_i,
      .start_i        (start),
      .type_i         (reply_type),
      .refusal_i      (refusal),
      .sequence_i     (reply_sequence),
      .session_i      (session),
      .done_o         (done),
      .measuring_i    (sequencing || synchronising || voting),
      .unsettled_i    (vote_valid && vote_ready && !vote_settled),
      .readout_valid_i(readout_valid),
      .readout_data_i (readout_data),
      .readout_ready_o(readout_ready),
      .valid_o        (reply_valid),
      .data_o         (reply_data),
      .last_o         (reply_last),
      .ready_i        (reply_ready)
  );

endmodule
