pufstation_tests(enroll enroll model_board)
