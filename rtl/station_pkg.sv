// The limits of a station, and how it describes the fabrics that its image holds.
package station_pkg;

  localparam int unsigned ClockHz = 48_000_000;
  localparam int unsigned ClocksPerBit = 8;  // 6 Mbaud

  localparam int unsigned MostChallengeBits = 256;
  localparam int unsigned MostResponseBits = 256;
  localparam int unsigned MostChains = 8;  // as many as a request can tune
  localparam int unsigned MostFabrics = 4;
  localparam int unsigned VoteBits = 12;
  localparam int unsigned MostVotes = 2 ** VoteBits - 1;

  // A request waits in a slot of block RAM, along with its header and CRC.
  localparam int unsigned SlotBits = 11;
  localparam int unsigned MostChallengeBytes = 1984;

  // A fabric's closing_i is high for this many cycles at the end of an evaluation.
  localparam int unsigned ClosingCycles = 8;

  // From id up to tuning_range, this is a fabric's entry in the Identity frame.
  typedef struct packed {
    logic [15:0] run_cycles;   // of one evaluation, unless a request says otherwise
    logic [7:0]  hold_cycles;  // of the rest before it
    logic [7:0]  tuning_range;
    logic [7:0]  taps;
    logic [7:0]  chains;
    logic [15:0] response_bits;
    logic [15:0] challenge_bits;
    logic [7:0]  variant;
    logic [7:0]  id;           // 0 in an empty place
  } fabric_t;
  localparam int unsigned FabricBits = 96;
  localparam int unsigned FabricIdentityBytes = 9;

  // MostFabrics places, filled from the lowest.
  typedef logic [MostFabrics*FabricBits-1:0] fabrics_t;

  // Up to eight characters.
  typedef logic [63:0] image_name_t;

  // The fabrics that images.svh lists for an image.
  function automatic fabrics_t fabrics_of(input image_name_t name);
    int unsigned used;
    used = 0;
    fabrics_of = '0;
`define FABRIC(image, kind, id, variant, cbits, rbits, chains, taps, tuning, hold, run)            \
    if (name == 64'(image)) begin                                                                  \
      fabrics_of[FabricBits*used+:FabricBits] = {16'(run), 8'(hold), 8'(tuning), 8'(taps),         \
          8'(chains), 16'(rbits), 16'(cbits), 8'(variant), 8'(id)};                                \
      used = used + 1;                                                                             \
    end
`include "images.svh"
`undef FABRIC
  endfunction

endpackage
