// Writes the bytes of one reply: type, sequence and session, and then the board's identity, a
// refusal, or the readouts as they are made and last the count of unsettled evaluations.
module reply_writer (
    input logic clk_i,
    input logic rst_i,

    input logic                         simulated_i,
    input logic                  [63:0] image_i,
    input station_pkg::fabrics_t        fabrics_i,

    input  logic        start_i,
    input  logic [ 7:0] type_i,
    input  logic [ 7:0] refusal_i,
    input  logic [31:0] sequence_i,
    input  logic [31:0] session_i,
    output logic        done_o,      // for one cycle

    input  logic       measuring_i,      // more readouts will come
    input  logic       unsettled_i,      // once for each evaluation that did not settle
    input  logic       readout_valid_i,
    input  logic [7:0] readout_data_i,
    output logic       readout_ready_o,

    output logic       valid_o,
    output logic [7:0] data_o,
    output logic       last_o,
    input  logic       ready_i
);

  localparam int unsigned FabricBits = station_pkg::FabricBits;
  localparam int unsigned PrefixBytes = wire_pkg::FrameHeaderBytes + 4;
  localparam int unsigned BoardBytes = 19;

  typedef enum logic [2:0] {
    Idle,
    Prefix,
    Board,
    Fabric,
    Refusal,
    Readouts,
    Unsettled
  } state_e;

  state_e state_q;
  logic [4:0] byte_q;  // within the present part
  logic [$clog2(station_pkg::MostFabrics)-1:0] fabric_q;
  logic [31:0] unsettled_q;

  function automatic logic [7:0] fabric_count(input station_pkg::fabrics_t fabrics);
    fabric_count = 0;
    for (int i = 0; i < station_pkg::MostFabrics; i++) begin
      if (fabrics[FabricBits*i+:8] != 0) fabric_count = 8'(i + 1);
    end
  endfunction

  function automatic logic [7:0] fabric_byte(input station_pkg::fabrics_t fabrics,
                                             input logic [1:0] fabric, input logic [4:0] at);
    fabric_byte = 0;
    for (int i = 0; i < station_pkg::MostFabrics; i++) begin
      if (fabric == 2'(i)) fabric_byte = byte_of(256'(fabrics[FabricBits*i+:FabricBits]), at);
    end
  endfunction

  function automatic logic [7:0] byte_of(input logic [255:0] bytes, input logic [4:0] at);
    byte_of = bytes[{at, 3'b0}+:8];
  endfunction

  assign readout_ready_o = state_q == Readouts && (!valid_o || ready_i);

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    if (unsettled_i) unsettled_q <= unsettled_q + 1'b1;

    if (!valid_o || ready_i) begin
      valid_o <= 1'b1;
      last_o  <= 1'b0;
      byte_q  <= byte_q + 1'b1;

      case (state_q)
        Readouts: begin
          valid_o <= readout_valid_i;
          data_o  <= readout_data_i;
          byte_q  <= '0;
          if (!measuring_i) state_q <= Unsettled;
        end

        Prefix: begin
          data_o <= byte_of(256'({session_i, sequence_i, type_i}), byte_q);
          if (byte_q == 5'(PrefixBytes - 1)) begin
            byte_q <= '0;
            state_q <= type_i == wire_pkg::FrameReadouts ? Readouts
                     : type_i == wire_pkg::FrameIdentity ? Board : Refusal;
          end
        end

        Board: begin
          data_o <= byte_of(256'({fabric_count(fabrics_i), 16'(station_pkg::MostVotes),
                                  16'(station_pkg::MostChallengeBytes), 32'(station_pkg::ClockHz),
                                  image_i, simulated_i ? wire_pkg::IdentitySimulated : 8'h00,
                                  wire_pkg::WireVersion}), byte_q);
          if (byte_q == 5'(BoardBytes - 1)) begin
            byte_q   <= '0;
            fabric_q <= '0;
            state_q  <= Fabric;
          end
        end

        Fabric: begin
          data_o <= fabric_byte(fabrics_i, fabric_q, byte_q);
          if (byte_q == 5'(station_pkg::FabricIdentityBytes - 1)) begin
            byte_q   <= '0;
            fabric_q <= fabric_q + 1'b1;
            if (8'(fabric_q) + 1'b1 == fabric_count(fabrics_i)) finish();
          end
        end

        Refusal: begin
          data_o <= refusal_i;
          finish();
        end

        Unsettled: begin
          data_o <= unsettled_q[{byte_q[1:0], 3'b0}+:8];
          if (byte_q == 3) finish();
        end

        default: valid_o <= 1'b0;
      endcase
    end

    if (start_i) begin
      state_q     <= Prefix;
      byte_q      <= '0;
      unsettled_q <= '0;
    end

    if (rst_i) begin
      state_q <= Idle;
      valid_o <= 1'b0;
      done_o  <= 1'b0;
    end
  end

  task automatic finish();
    last_o  <= 1'b1;
    done_o  <= 1'b1;
    state_q <= Idle;
  endtask

endmodule
