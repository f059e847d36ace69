// Reads the header of each request and decides on its reply. The outputs are steady from start_o
// until done_i, and the request's next byte is then its first challenge byte.
module request_decoder (
    input logic clk_i,
    input logic rst_i,

    input station_pkg::fabrics_t fabrics_i,

    input  logic                             request_i,
    input  logic [station_pkg::SlotBits-1:0] length_i,
    input  logic [                      7:0] data_i,
    output logic                             next_o,

    output logic start_o,  // for one cycle
    input  logic done_i,

    output logic [ 7:0] reply_type_o,
    output logic [ 7:0] refusal_o,
    output logic [31:0] sequence_o,
    output logic [31:0] session_o,

    // The settings of a Measure request, with the fabric's defaults filled in.
    output logic [                              7:0] fabric_o,
    output logic [      station_pkg::MostChains-1:0] chains_o,           // a mask
    output logic [    8*station_pkg::MostChains-1:0] tuning_o,
    output logic [        station_pkg::SlotBits-1:0] challenges_o,
    output logic [                              5:0] challenge_bytes_o,
    output logic [                              4:0] last_tap_o,
    output logic [                             31:0] tap_mask_o,         // 1 if it has no taps
    output logic [                             15:0] rounds_o,
    output logic [        station_pkg::VoteBits-1:0] votes_o,
    output logic [                              7:0] hold_cycles_o,
    output logic [                             15:0] run_cycles_o,
    output logic [$clog2(station_pkg::MostResponseBits)-1:0] last_bit_o,
    output logic [                              2:0] count_bytes_o
);

  localparam int unsigned FabricBits = station_pkg::FabricBits;
  localparam int unsigned HeaderBytes = wire_pkg::FrameHeaderBytes + wire_pkg::MeasureHeaderBytes;
  localparam int unsigned HelloLength = wire_pkg::FrameHeaderBytes + 4 + wire_pkg::FrameCrcBytes;
  localparam int unsigned MeasureLength = HeaderBytes + wire_pkg::FrameCrcBytes;
  localparam int unsigned Payload = 8 * wire_pkg::FrameHeaderBytes;

  typedef enum logic [2:0] {
    Idle,
    Read,
    LookUp,
    Derive,
    Check,
    Decide,
    Wait
  } state_e;

  state_e state_q;
  logic [5:0] byte_q;
  logic [8*HeaderBytes-1:0] header_q;
  station_pkg::fabric_t fabric_q;
  logic sound_q;

  logic [7:0] request_type, first_chain, chains, count_bytes;
  logic [15:0] votes, settle_cycles, challenges;
  logic [31:0] tap_mask;

  assign request_type  = header_q[7:0];
  assign sequence_o    = header_q[8+:32];
  assign fabric_o      = header_q[Payload+8*wire_pkg::MeasureFabric+:8];
  assign first_chain   = header_q[Payload+8*wire_pkg::MeasureFirstChain+:8];
  assign chains        = header_q[Payload+8*wire_pkg::MeasureChains+:8];
  assign count_bytes   = header_q[Payload+8*wire_pkg::MeasureCountBytes+:8];
  assign votes         = header_q[Payload+8*wire_pkg::MeasureVotes+:16];
  assign rounds_o      = header_q[Payload+8*wire_pkg::MeasureRounds+:16];
  assign settle_cycles = header_q[Payload+8*wire_pkg::MeasureSettleCycles+:16];
  assign tap_mask      = header_q[Payload+8*wire_pkg::MeasureTapMask+:32];
  assign tuning_o      = header_q[Payload+8*wire_pkg::MeasureTuning+:8*station_pkg::MostChains];
  assign challenges    = header_q[Payload+8*wire_pkg::MeasureChallenges+:16];

  assign challenges_o  = challenges[station_pkg::SlotBits-1:0];
  assign tap_mask_o    = tap_mask | 32'(fabric_q.taps == 0);
  assign votes_o       = votes[station_pkg::VoteBits-1:0];
  assign count_bytes_o = count_bytes[2:0];
  assign hold_cycles_o = fabric_q.hold_cycles;
  assign next_o        = state_q == Read;

  always_ff @(posedge clk_i) begin
    start_o <= 1'b0;

    case (state_q)
      // Past the end of a short request this reads stale bytes, which Decide ignores.
      Read: begin
        for (int i = 0; i < HeaderBytes; i++) begin
          if (byte_q == 6'(i)) header_q[8*i+:8] <= data_i;
        end
        byte_q <= byte_q + 1'b1;
        if (byte_q == 6'(HeaderBytes - 1)) state_q <= LookUp;
      end

      LookUp: begin
        fabric_q <= '0;
        for (int i = 0; i < station_pkg::MostFabrics; i++) begin
          if (fabrics_i[FabricBits*i+:8] == fabric_o) begin
            fabric_q <= fabrics_i[FabricBits*i+:FabricBits];
          end
        end
        state_q <= Derive;
      end

      Derive: begin
        challenge_bytes_o <= 6'((fabric_q.challenge_bits + 16'd7) >> 3);
        last_bit_o        <= 8'(fabric_q.response_bits - 1'b1);
        last_tap_o        <= fabric_q.taps == 0 ? '0 : 5'(fabric_q.taps - 1'b1);
        run_cycles_o      <= settle_cycles != 0 ? settle_cycles : fabric_q.run_cycles;
        chains_o          <= ~(8'hFF << chains[3:0]) << first_chain[2:0];
        state_q           <= Check;
      end

      Check: begin
        sound_q <= votes != 0 && votes <= 16'(station_pkg::MostVotes)
            && rounds_o != 0 && count_bytes <= 4
            && chains != 0 && 9'(first_chain) + 9'(chains) <= 9'(fabric_q.chains)
            && (tap_mask == 0) == (fabric_q.taps == 0) && tap_mask >> fabric_q.taps == 0
            && challenges != 0 && challenges <= 16'(station_pkg::MostChallengeBytes)
            && 32'(length_i) <= MeasureLength + station_pkg::MostChallengeBytes
            && 17'(length_i) == 17'(MeasureLength) + 17'(challenges_o) * 17'(challenge_bytes_o);
        state_q <= Decide;
      end

      Decide: begin
        reply_type_o <= wire_pkg::FrameRefused;
        refusal_o    <= wire_pkg::RefusedBadSettings;
        if (request_type == wire_pkg::FrameHello && 32'(length_i) == HelloLength) begin
          reply_type_o <= wire_pkg::FrameIdentity;
          session_o    <= header_q[Payload+:32];
        end else if (request_type != wire_pkg::FrameMeasure) begin
          refusal_o <= wire_pkg::RefusedUnknownFrame;
        end else if (32'(length_i) >= MeasureLength) begin
          if (fabric_q.id == 0) refusal_o <= wire_pkg::RefusedUnknownFabric;
          else if (sound_q) reply_type_o <= wire_pkg::FrameReadouts;
        end
        start_o <= 1'b1;
        state_q <= Wait;
      end

      Wait: if (done_i) state_q <= Idle;

      default: begin
        byte_q <= '0;
        if (request_i) state_q <= Read;
      end
    endcase

    if (rst_i) begin
      state_q   <= Idle;
      start_o   <= 1'b0;
      session_o <= '0;
    end
  end

endmodule
