pufstation_tests(chips chips physics)
