derive_pll_clocks
derive_clock_uncertainty

# The UART's inputs are synchronised, and a bit lasts eight cycles.
set_false_path -from [get_ports uart_*]
set_false_path -to [all_outputs]

# The fabrics have no clock. Their inputs are steady before they run, and their outputs are
# synchronised. Expect Quartus to warn of combinational loops and of unconstrained clocks in them.
set_false_path -through [get_pins -compatibility_mode {*|u_lut|combout}]
set fabric_registers [get_registers -nowarn {*u_fabric|*}]
if {[get_collection_size $fabric_registers] > 0} {
  set_false_path -from $fabric_registers
  set_false_path -to $fabric_registers
}
