// Keeps, for each response bit, its first vote and how many later votes dissented from it. The
// counters are in block RAM, Lanes of them a word. After the last vote they stream out in order.
module vote_counter #(
    parameter int unsigned Lanes = 32  // a power of two; a vote takes response bits / Lanes cycles
) (
    input logic clk_i,
    input logic rst_i,

    // Steady while busy_o is high.
    input logic [station_pkg::VoteBits-1:0] votes_i,
    input logic [$clog2(station_pkg::MostResponseBits)-1:0] last_bit_i,

    input  logic                                     vote_valid_i,
    input  logic [station_pkg::MostResponseBits-1:0] vote_i,
    output logic                                     vote_ready_o,

    output logic                             tally_valid_o,
    output logic                             tally_first_o,
    output logic [station_pkg::VoteBits-1:0] tally_dissent_o,
    output logic                             tally_last_o,
    input  logic                             tally_ready_i,

    output logic busy_o
);

  localparam int unsigned VoteBits = station_pkg::VoteBits;
  localparam int unsigned LaneBits = $clog2(Lanes);
  localparam int unsigned WordBits = $clog2(station_pkg::MostResponseBits / Lanes);

  // Bit-sliced: plane 0 holds each lane's first vote, and plane k + 1 bit k of its count.
  typedef logic [(VoteBits+1)*Lanes-1:0] word_t;

  function automatic word_t count(input word_t word, input logic [Lanes-1:0] vote);
    logic [Lanes-1:0] carry;
    count = word;
    carry = word[Lanes-1:0] ^ vote;
    for (int plane = 1; plane <= VoteBits; plane++) begin
      count[plane*Lanes+:Lanes] = word[plane*Lanes+:Lanes] ^ carry;
      carry = carry & word[plane*Lanes+:Lanes];
    end
  endfunction

  function automatic logic [VoteBits:0] lane_of(input word_t word, input logic [LaneBits-1:0] lane);
    logic [Lanes-1:0] bits;
    for (int plane = 0; plane <= VoteBits; plane++) begin
      bits = word[plane*Lanes+:Lanes];
      lane_of[plane] = bits[lane];
    end
  endfunction

  typedef enum logic [1:0] {
    Count,
    Fetch,
    Scan
  } state_e;

  (* no_rw_check, ramstyle = "M9K" *) logic [(VoteBits+1)*Lanes-1:0] memory[2**WordBits];

  state_e state_q;
  logic [VoteBits-1:0] counted_q;
  logic [WordBits-1:0] word_q, write_word_q;
  logic [LaneBits-1:0] lane_q;
  logic [Lanes-1:0] slice_q;
  word_t read_q;
  logic write_q, write_first_q;
  logic readable, last_word, last_bit;

  // A word is read in one cycle and written in the next, and cannot be read again until then.
  assign readable = !write_q || write_word_q != word_q;
  assign last_word = word_q == last_bit_i[LaneBits+:WordBits];
  assign last_bit = {word_q, lane_q} == last_bit_i;
  assign vote_ready_o = state_q == Count && readable && last_word;
  assign busy_o = state_q != Count || tally_valid_o;

  always_ff @(posedge clk_i) begin
    if (write_q) begin
      if (write_first_q) memory[write_word_q] <= {{VoteBits * Lanes{1'b0}}, slice_q};
      else memory[write_word_q] <= count(read_q, slice_q);
    end
    write_q <= 1'b0;
    if (tally_ready_i) tally_valid_o <= 1'b0;

    if (state_q == Scan) begin
      if (!tally_valid_o || tally_ready_i) begin
        {tally_dissent_o, tally_first_o} <= lane_of(read_q, lane_q);
        tally_valid_o <= 1'b1;
        tally_last_o <= last_bit;
        {word_q, lane_q} <= last_bit ? '0 : {word_q, lane_q} + 1'b1;
        if (last_bit) state_q <= Count;
        else if (lane_q == '1) state_q <= Fetch;
      end
    end else if (readable && (state_q == Fetch || vote_valid_i)) begin
      read_q <= memory[word_q];
      if (state_q == Fetch) begin
        state_q <= Scan;
      end else begin
        slice_q       <= vote_i[{word_q, LaneBits'(0)}+:Lanes];
        write_q       <= 1'b1;
        write_word_q  <= word_q;
        write_first_q <= counted_q == 0;
        word_q        <= last_word ? '0 : word_q + 1'b1;
        if (last_word) begin
          counted_q <= counted_q + 1'b1;
          if (counted_q + 1'b1 == votes_i) begin
            counted_q <= '0;
            state_q   <= Fetch;
          end
        end
      end
    end

    if (rst_i) begin
      state_q       <= Count;
      counted_q     <= '0;
      word_q        <= '0;
      lane_q        <= '0;
      write_q       <= 1'b0;
      tally_valid_o <= 1'b0;
    end
  end

endmodule
