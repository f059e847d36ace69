pufstation_tests(bits bits)
