// As much of Quartus's primitives as this design uses, for the tools that do not know them.

module altpll #(
    parameter intended_device_family = "",
    parameter operation_mode = "",
    parameter compensate_clock = "",
    parameter width_clock = 5,
    parameter inclk0_input_frequency = 0,
    parameter clk0_multiply_by = 1,
    parameter clk0_divide_by = 1,
    parameter port_inclk0 = "",
    parameter port_clk0 = "",
    parameter port_locked = ""
) (
    input  logic [1:0] inclk,
    output logic [4:0] clk,
    output logic       locked
);
endmodule

module cyclone10lp_lcell_comb #(
    parameter lut_mask = 16'h0000,
    parameter sum_lutc_input = "",
    parameter dont_touch = "off"
) (
    input  logic dataa,
    input  logic datab,
    input  logic datac,
    input  logic datad,
    output logic combout
);
endmodule
