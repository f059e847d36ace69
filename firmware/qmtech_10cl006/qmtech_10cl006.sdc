create_clock -name oscillator -period 20.000 [get_ports oscillator_i]
