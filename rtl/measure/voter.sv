// Turns every votes_i responses into one readout: their bitwise majority, position 1 in the highest
// bit of the first byte, then the number of outvoted bits in count_bytes_i bytes, lowest first.
// A tie goes to the first vote, which favours neither 0 nor 1.
module voter #(
    parameter int unsigned Lanes = 32
) (
    input logic clk_i,
    input logic rst_i,

    // Steady while busy_o is high.
    input logic [station_pkg::VoteBits-1:0] votes_i,
    input logic [$clog2(station_pkg::MostResponseBits)-1:0] last_bit_i,  // response bits - 1
    input logic [2:0] count_bytes_i,

    input  logic                                     vote_valid_i,
    input  logic [station_pkg::MostResponseBits-1:0] vote_i,        // position 1 in bit 0
    output logic                                     vote_ready_o,

    output logic       valid_o,
    output logic [7:0] data_o,
    input  logic       ready_i,

    output logic busy_o
);

  localparam int unsigned VoteBits = station_pkg::VoteBits;
  localparam int unsigned OutvotedBits = VoteBits + $clog2(station_pkg::MostResponseBits) - 1;

  logic tally_valid, tally_first, tally_last, tally_ready, counting;
  logic [VoteBits-1:0] dissent, outvoted;
  logic overturned;

  logic [2:0] bit_q;
  logic [2:0] count_bytes_left_q;
  logic [OutvotedBits-1:0] outvoted_q;
  logic fresh_q;  // the next tally starts a readout

  vote_counter #(
      .Lanes(Lanes)
  ) u_counter (
      .clk_i,
      .rst_i,
      .votes_i,
      .last_bit_i,
      .vote_valid_i,
      .vote_i,
      .vote_ready_o,
      .tally_valid_o  (tally_valid),
      .tally_first_o  (tally_first),
      .tally_dissent_o(dissent),
      .tally_last_o   (tally_last),
      .tally_ready_i  (tally_ready),
      .busy_o         (counting)
  );

  assign overturned = dissent > votes_i >> 1;
  assign outvoted = overturned ? votes_i - dissent : dissent;
  assign tally_ready = (!valid_o || ready_i) && count_bytes_left_q == 0;
  assign busy_o = counting || valid_o || count_bytes_left_q != 0;

  always_ff @(posedge clk_i) begin
    if (!valid_o || ready_i) begin
      valid_o <= 1'b0;
      if (count_bytes_left_q != 0) begin
        valid_o            <= 1'b1;
        data_o             <= outvoted_q[7:0];
        outvoted_q         <= outvoted_q >> 8;
        count_bytes_left_q <= count_bytes_left_q - 1'b1;
      end else if (tally_valid) begin
        valid_o    <= bit_q == '1 || tally_last;
        data_o     <= (bit_q == 0 ? '0 : data_o) | ({tally_first ^ overturned, 7'b0} >> bit_q);
        bit_q      <= tally_last ? '0 : bit_q + 1'b1;
        outvoted_q <= (fresh_q ? '0 : outvoted_q) + OutvotedBits'(outvoted);
        fresh_q    <= tally_last;
        if (tally_last) count_bytes_left_q <= count_bytes_i;
      end
    end

    if (rst_i) begin
      valid_o            <= 1'b0;
      bit_q              <= '0;
      count_bytes_left_q <= '0;
      fresh_q            <= 1'b1;
    end
  end

endmodule
