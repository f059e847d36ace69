// The only way out of a fabric. Its outputs are asynchronous, so each passes two registers, with a
// cycle or more between them for the first to resolve. The second holds a vote for the voter while
// the next evaluation runs.
module response_synchroniser (
    input logic clk_i,
    input logic rst_i,

    input  logic [station_pkg::MostResponseBits-1:0] response_i,
    input  logic                                     settled_i,
    input  logic                                     sample_i,
    output logic                                     room_o,      // for a sample in a later cycle

    output logic                                     valid_o,
    output logic [station_pkg::MostResponseBits-1:0] vote_o,
    output logic                                     settled_o,
    input  logic                                     ready_i,

    output logic busy_o
);

  logic [station_pkg::MostResponseBits-1:0] sampled_response_q;
  logic sampled_settled_q, sampled_q;

  assign room_o = !sampled_q || !valid_o || ready_i;
  assign busy_o = sampled_q || valid_o;

  always_ff @(posedge clk_i) begin
    if (!valid_o || ready_i) begin
      valid_o   <= sampled_q;
      sampled_q <= 1'b0;
      if (sampled_q) begin
        vote_o    <= sampled_response_q;
        settled_o <= sampled_settled_q;
      end
    end

    if (sample_i) begin
      sampled_q          <= 1'b1;
      sampled_response_q <= response_i;
      sampled_settled_q  <= settled_i;
    end

    if (rst_i) begin
      sampled_q <= 1'b0;
      valid_o   <= 1'b0;
    end
  end

endmodule
