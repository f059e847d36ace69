pufstation_tests(hbn physics)
