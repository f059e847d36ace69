// A board for Verilator: the station that is synthesised, with chip physics (fabric_stand_in.hpp)
// in the place of fabric_bank. One model serves every image, as an image is only a list of fabrics.
module simulated_board (
    input logic clk_i,
    input logic rst_i,

    // Read during reset.
    input logic [63:0] stand_in_i,
    input logic [ 7:0] wanted_fabric_i,
    input logic [ 7:0] wanted_variant_i,
    input logic [63:0] physics_version_i,
    input logic        hurry_i,

    input  logic rx_i,
    output logic tx_o,
    input  logic rts_ni,
    output logic cts_no,
    output logic busy_o,

    // Probes.
    output logic run_o,
    output logic closing_o
);

  import "DPI-C" function void pufstation_request_byte(
    input longint unsigned stand_in,
    input byte unsigned data
  );
  import "DPI-C" function void pufstation_begin_request(
    input longint unsigned stand_in,
    input byte unsigned variant,
    input shortint unsigned challenge_bits,
    input shortint unsigned run_cycles
  );
  import "DPI-C" function bit pufstation_evaluate(
    input longint unsigned stand_in,
    input byte unsigned fabric,
    input byte unsigned chains,
    input longint unsigned tuning,
    input byte unsigned tap,
    input bit [station_pkg::MostChallengeBits-1:0] challenge,
    output bit [station_pkg::MostResponseBits-1:0] response
  );

  // The first image that holds the fabric, or else the first of all.
  function automatic station_pkg::image_name_t image_with(input logic [15:0] wanted);
    station_pkg::image_name_t first = '0;
`define FABRIC(image, kind, id, variant, cbits, rbits, chains, taps, tuning, hold, run)            \
    if (wanted == {8'(id), 8'(variant)}) return 64'(image);                                        \
    if (first == '0) first = 64'(image);
`include "images.svh"
`undef FABRIC
    return first;
  endfunction

  station_pkg::fabrics_t fabrics_q;
  logic [63:0] image_q;
  logic hurry_q;

  logic [7:0] fabric;
  logic [station_pkg::MostChains-1:0] chains;
  logic [8*station_pkg::MostChains-1:0] tuning;
  logic [station_pkg::MostChallengeBits-1:0] challenge;
  logic [4:0] tap;
  bit [station_pkg::MostResponseBits-1:0] response;
  bit settled;

  station u_station (
      .clk_i,
      .rst_i,
      .simulated_i(1'b1),
      .image_i    (image_q),
      .fabrics_i  (fabrics_q),
      .hurry_i    (hurry_q),
      .rx_i,
      .tx_o,
      .rts_ni,
      .cts_no,
      .busy_o,
      .fabric_o   (fabric),
      .chains_o   (chains),
      .tuning_o   (tuning),
      .challenge_o(challenge),
      .tap_o      (tap),
      .run_o,
      .closing_o,
      .response_i (response),
      .settled_i  (settled)
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      fabrics_q <= station_pkg::fabrics_of(image_with({wanted_fabric_i, wanted_variant_i}));
      image_q   <= image_with({wanted_fabric_i, wanted_variant_i}) + physics_version_i;
      hurry_q   <= hurry_i;
    end

    // The physics is fast only in batches, so it is shown the whole request ahead of time.
    if (u_station.measure) begin
      for (int at = wire_pkg::FrameHeaderBytes;
           at < 32'(u_station.request_length) - wire_pkg::FrameCrcBytes; at++) begin
        pufstation_request_byte(stand_in_i, u_station.u_link.u_frame_receiver.memory[{
                                u_station.u_link.u_frame_receiver.read_slot_q,
                                station_pkg::SlotBits'(at)}]);
      end
      pufstation_begin_request(stand_in_i, u_station.u_decoder.fabric_q.variant,
                               u_station.u_decoder.fabric_q.challenge_bits, u_station.run_cycles);
    end
  end

  always @(posedge run_o) begin
    settled <= pufstation_evaluate(stand_in_i, fabric, chains, tuning, 8'(tap), challenge,
                                   response);
  end

endmodule
