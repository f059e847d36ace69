// The fabrics of one image, as images.svh lists them. Only the chosen chains of the chosen fabric
// run, and their responses are XORed. Every output is asynchronous.
//
// A fabric module is one chain, and all have the same parameters and ports (docs/your-own-puf.md).
module fabric_bank #(
    parameter station_pkg::image_name_t Image = "standard"
) (
    input  logic [                               7:0] fabric_i,
    input  logic [       station_pkg::MostChains-1:0] chains_i,
    input  logic [     8*station_pkg::MostChains-1:0] tuning_i,
    input  logic [station_pkg::MostChallengeBits-1:0] challenge_i,
    input  logic [                               4:0] tap_i,
    input  logic                                      run_i,
    input  logic                                      closing_i,
    output logic [ station_pkg::MostResponseBits-1:0] response_o,
    output logic                                      settled_o
);

  localparam station_pkg::fabrics_t Fabrics = station_pkg::fabrics_of(Image);
  localparam int unsigned MostChains = station_pkg::MostChains;
  localparam int unsigned Width = station_pkg::MostResponseBits;
  localparam int unsigned Places = station_pkg::MostFabrics * MostChains;

  logic [Places*Width-1:0] responses;
  logic [Places-1:0] settled;

  genvar place;
  generate
    for (place = 0; place < Places; place = place + 1) begin : g_place
      localparam logic [7:0] Id = Fabrics[station_pkg::FabricBits*(place/MostChains)+:8];
      localparam int unsigned Chain = place % MostChains;

      // A case, as yosys would add a level to the cells' names for each else-if.
      case (1'b1)
`define FABRIC(image, kind, id, variant, cbits, rbits, chains, taps, tuning, hold, run)            \
        Image == 64'(image) && Id == id && Chain < chains: begin : g_chain                         \
          logic chosen, chain_settled;                                                             \
          logic [rbits-1:0] response;                                                              \
          kind #(                                                                                  \
              .Variant(variant), .ChallengeBits(cbits), .ResponseBits(rbits), .Taps(taps),         \
              .TuningRange(tuning)                                                                 \
          ) u_fabric (                                                                             \
              .run_i      (run_i && chosen),                                                       \
              .closing_i  (closing_i),                                                             \
              .challenge_i(challenge_i[cbits-1:0]),                                                \
              .tap_i      (tap_i),                                                                 \
              .tuning_i   (tuning_i[8*Chain+:8]),                                                  \
              .response_o (response),                                                              \
              .settled_o  (chain_settled)                                                          \
          );                                                                                       \
          assign chosen = fabric_i == Id && chains_i[Chain];                                       \
          assign responses[Width*place+:Width] = chosen ? Width'(response) : '0;                   \
          assign settled[place] = !chosen || chain_settled;                                        \
        end
`include "images.svh"
`undef FABRIC
        default: begin : g_chain
          assign responses[Width*place+:Width] = '0;
          assign settled[place] = 1'b1;
        end
      endcase
    end
  endgenerate

  always_comb begin
    response_o = '0;
    for (int i = 0; i < Places; i++) response_o = response_o ^ responses[Width*i+:Width];
  end

  assign settled_o = &settled;

endmodule
