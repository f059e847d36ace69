pufstation_tests(acquire acquire faults model_board)
