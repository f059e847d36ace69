// Drives a netlist of fabric_bank as the sequencer would. timed_bank.py writes stimulus.svh.
`timescale 1ps / 1ps
module timed_bank;

  logic [7:0] fabric, chains;
  logic [63:0] tuning;
  logic [255:0] challenge;
  logic [4:0] tap;
  logic run = 0, closing = 0;
  wire [255:0] response;
  wire settled;

  fabric_bank u_bank (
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

  task automatic launch(input logic [7:0] new_fabric, input logic [7:0] new_chains,
                        input logic [63:0] new_tuning, input logic [255:0] new_challenge,
                        input logic [4:0] new_tap, input int hold_ps, input int open_ps,
                        input int closing_ps);
    {fabric, chains, tuning} = {new_fabric, new_chains, new_tuning};
    {challenge, tap} = {new_challenge, new_tap};
    #(hold_ps) run = 1;
    #(open_ps) closing = 1;
    #(closing_ps) $display("sampled %h %b", response, settled);
    {run, closing} = 0;
    #1;
  endtask

`include "stimulus.svh"

endmodule
