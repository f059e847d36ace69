create_clock -name oscillator -period 83.333 [get_ports oscillator_i]
