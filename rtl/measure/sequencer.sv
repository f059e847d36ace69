// Runs the evaluations of one request: for each challenge, each tap, each round and each vote, it
// holds the fabric at rest and then lets it run. Challenge and tap change only while it is held.
module sequencer (
    input logic clk_i,
    input logic rst_i,

    input  logic start_i,
    output logic busy_o,

    // Steady while busy_o is high. No count is 0, nor is the mask.
    input logic [station_pkg::SlotBits-1:0] challenges_i,
    input logic [                      5:0] challenge_bytes_i,
    input logic [                      4:0] last_tap_i,         // from 0
    input logic [                     31:0] tap_mask_i,
    input logic [                     15:0] rounds_i,
    input logic [station_pkg::VoteBits-1:0] votes_i,
    input logic [                      7:0] hold_cycles_i,
    input logic [                     15:0] run_cycles_i,

    // The request's challenge bytes.
    input  logic [7:0] data_i,
    output logic       next_o,

    output logic [station_pkg::MostChallengeBits-1:0] challenge_o,  // position 1 in bit 0
    output logic [                               4:0] tap_o,        // from 0
    output logic                                      run_o,
    output logic                                      closing_o,

    input  logic may_run_i,  // there will be room for a sample
    output logic sample_o    // in the last cycle of a run
);

  typedef enum logic [2:0] {
    Idle,
    Load,
    Seek,
    Hold,
    Run
  } state_e;

  state_e state_q;
  logic [station_pkg::SlotBits-1:0] challenge_q;  // this and the next two count from 1
  logic [15:0] round_q;
  logic [station_pkg::VoteBits-1:0] vote_q;
  logic [5:0] byte_q;
  logic tap_done_q;
  logic [15:0] cycles_left_q;  // of Hold or Run, the present one included

  function automatic logic [7:0] reversed(input logic [7:0] data);
    for (int i = 0; i < 8; i++) reversed[i] = data[7-i];
  endfunction

  assign busy_o   = state_q != Idle;
  assign next_o   = state_q == Load;
  assign sample_o = state_q == Run && cycles_left_q == 1;

  always_ff @(posedge clk_i) begin
    case (state_q)
      Hold: begin
        if (cycles_left_q != 1) begin
          cycles_left_q <= cycles_left_q - 1'b1;
        end else if (may_run_i) begin
          state_q       <= Run;
          run_o         <= 1'b1;
          closing_o     <= run_cycles_i <= 16'(station_pkg::ClosingCycles);
          cycles_left_q <= run_cycles_i;
        end
      end

      Run: begin
        if (cycles_left_q != 1) begin
          cycles_left_q <= cycles_left_q - 1'b1;
          if (cycles_left_q == 16'(station_pkg::ClosingCycles + 1)) closing_o <= 1'b1;
        end else begin
          state_q       <= Hold;
          run_o         <= 1'b0;
          closing_o     <= 1'b0;
          cycles_left_q <= 16'(hold_cycles_i);
          vote_q        <= vote_q + 1'b1;
          if (vote_q == votes_i) begin
            vote_q  <= 1;
            round_q <= round_q + 1'b1;
            if (round_q == rounds_i) begin
              tap_done_q <= 1'b1;
              state_q    <= Seek;
            end
          end
        end
      end

      Seek: begin
        round_q       <= 1;
        vote_q        <= 1;
        byte_q        <= 1;
        cycles_left_q <= 16'(hold_cycles_i);
        tap_done_q    <= 1'b0;
        if (tap_mask_i[tap_o] && !tap_done_q) begin
          state_q <= Hold;
        end else if (tap_o != last_tap_i) begin
          tap_o <= tap_o + 1'b1;
        end else begin
          state_q     <= challenge_q == challenges_i ? Idle : Load;
          challenge_q <= challenge_q + 1'b1;
        end
      end

      Load: begin
        for (int i = 0; i < station_pkg::MostChallengeBits / 8; i++) begin
          if (byte_q == 6'(i + 1)) challenge_o[8*i+:8] <= reversed(data_i);
        end
        byte_q     <= byte_q + 1'b1;
        tap_o      <= '0;
        tap_done_q <= 1'b0;
        if (byte_q == challenge_bytes_i) state_q <= Seek;
      end

      default: begin
        byte_q      <= 1;
        challenge_q <= 1;
        if (start_i) state_q <= Load;
      end
    endcase

    if (rst_i) begin
      state_q   <= Idle;
      run_o     <= 1'b0;
      closing_o <= 1'b0;
    end
  end

endmodule
