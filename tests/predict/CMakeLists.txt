pufstation_tests(predict predict physics)
