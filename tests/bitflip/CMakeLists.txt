pufstation_tests(bitflip bitflip)
