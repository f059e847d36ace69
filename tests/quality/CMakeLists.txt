pufstation_tests(quality quality)
