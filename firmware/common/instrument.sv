// What every board's top level holds: the PLL, the reset, the station and the fabrics.
// build_pkg is written by firmware/build, and names the image and its identity.
module instrument #(
    parameter int unsigned OscillatorMHz = 12,
    parameter int unsigned VoterLanes    = 32
) (
    input  logic oscillator_i,
    input  logic rx_i,
    output logic tx_o,
    input  logic rts_ni,
    output logic cts_no,
    output logic busy_o
);

  localparam station_pkg::fabrics_t Fabrics = station_pkg::fabrics_of(build_pkg::Image);

  logic [4:0] clocks;
  logic clk, locked;

  altpll #(
      .intended_device_family("Cyclone 10 LP"),
      .operation_mode        ("NORMAL"),
      .compensate_clock      ("CLK0"),
      .width_clock           (5),
      .inclk0_input_frequency(1_000_000 / OscillatorMHz),  // in fact the period, in picoseconds
      .clk0_multiply_by      (station_pkg::ClockHz / 1_000_000),
      .clk0_divide_by        (OscillatorMHz),
      .port_inclk0           ("PORT_USED"),
      .port_clk0             ("PORT_USED"),
      .port_locked           ("PORT_USED")
  ) u_pll (
      .inclk ({1'b0, oscillator_i}),
      .clk   (clocks),
      .locked(locked)
  );

  assign clk = clocks[0];

  // The reset ends four cycles after the PLL locks, and returns if it loses lock.
  logic [3:0] awake_q;
  always_ff @(posedge clk or negedge locked) begin
    if (!locked) awake_q <= '0;
    else awake_q <= {awake_q[2:0], 1'b1};
  end

  logic [7:0] fabric;
  logic [station_pkg::MostChains-1:0] chains;
  logic [8*station_pkg::MostChains-1:0] tuning;
  logic [station_pkg::MostChallengeBits-1:0] challenge;
  logic [4:0] tap;
  logic run, closing, settled;
  logic [station_pkg::MostResponseBits-1:0] response;

  station #(
      .VoterLanes(VoterLanes)
  ) u_station (
      .clk_i      (clk),
      .rst_i      (!awake_q[3]),
      .simulated_i(1'b0),
      .image_i    (build_pkg::Identity),
      .fabrics_i  (Fabrics),
      .hurry_i    (1'b0),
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
      .run_o      (run),
      .closing_o  (closing),
      .response_i (response),
      .settled_i  (settled)
  );

  fabric_bank #(
      .Image(build_pkg::Image)
  ) u_bank (
      .fabric_i   (fabric),
      .chains_i   (chains),
      .tuning_i   (tuning),
      .challenge_i(challenge),
      .tap_i      (tap),
      .run_i      (run),
      .closing_i  (closing),
      .response_o (response),
      .settled_o  (settled)
  );

endmodule
