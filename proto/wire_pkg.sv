// The constants of the link between host and board; docs/wire-protocol.md explains them.
// The build turns each localparam into a C++ constant (proto/wire.hpp), so keep one a line.
package wire_pkg;

  localparam logic [7:0] WireVersion = 8'h01;

  // SLIP (RFC 1055) delimits frames: type u8, sequence u32, payload, CRC-32. All little-endian.
  localparam logic [7:0] SlipEnd = 8'hC0;
  localparam logic [7:0] SlipEscape = 8'hDB;
  localparam logic [7:0] SlipEscapedEnd = 8'hDC;
  localparam logic [7:0] SlipEscapedEscape = 8'hDD;
  localparam int unsigned FrameHeaderBytes = 5;
  localparam int unsigned FrameCrcBytes = 4;

  // Host to board. Hello: session u32. Measure: the header below, then challenges.
  localparam logic [7:0] FrameHello = 8'h01;
  localparam logic [7:0] FrameMeasure = 8'h02;

  // Board to host. A reply repeats its request's sequence number, and its payload starts with the
  // session u32 of the last Hello (0 after a reset).
  // Readouts: per challenge, per tap, per round: response, outvoted count; last, unsettled u32.
  localparam logic [7:0] FrameIdentity = 8'h81;
  localparam logic [7:0] FrameReadouts = 8'h82;
  localparam logic [7:0] FrameRefused = 8'h83;

  // Offsets in a Measure payload.
  localparam int unsigned MeasureFirstIndex = 0;  // u32; only simulated noise depends on it
  localparam int unsigned MeasureFabric = 4;  // u8
  localparam int unsigned MeasureFirstChain = 5;  // u8, from 0
  localparam int unsigned MeasureChains = 6;  // u8, the XOR width
  localparam int unsigned MeasureCountBytes = 7;  // u8, 0 to 4: size of each outvoted count
  localparam int unsigned MeasureVotes = 8;  // u16
  localparam int unsigned MeasureRounds = 10;  // u16
  localparam int unsigned MeasureSettleCycles = 12;  // u16; 0 is the fabric's default
  localparam int unsigned MeasureTapMask = 14;  // u32, bit 0 is tap 1; 0 for a fabric without taps
  localparam int unsigned MeasureTuning = 18;  // i8 for each of TunedChains chains
  localparam int unsigned MeasureChallenges = 26;  // u16, how many follow
  localparam int unsigned MeasureHeaderBytes = 28;
  localparam int unsigned TunedChains = 8;

  // Identity, after the session: version u8, flags u8, image u64, clock Hz u32, most challenge
  // bytes a request u16, most votes u16, fabrics u8. Then for each fabric: id u8, variant u8,
  // challenge bits u16, response bits u16, chains u8, taps u8, largest tuning step u8.
  localparam logic [7:0] IdentitySimulated = 8'h01;

  localparam logic [7:0] FabricArbiter = 8'h01;
  localparam logic [7:0] FabricBistableRing = 8'h02;
  localparam logic [7:0] FabricHbn = 8'h03;
  localparam logic [7:0] FabricRingOscillator = 8'h04;
  localparam logic [7:0] FabricFeedForward = 8'h05;
  localparam logic [7:0] FabricInterpose = 8'h06;

  // The variant of an HBN fabric.
  localparam logic [7:0] WiringRegular = 8'h00;
  localparam logic [7:0] WiringSelf = 8'h01;

  // Refused, after the session: one of these.
  localparam logic [7:0] RefusedUnknownFrame = 8'h01;
  localparam logic [7:0] RefusedUnknownFabric = 8'h02;
  localparam logic [7:0] RefusedBadSettings = 8'h03;

endpackage
