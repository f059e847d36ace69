pufstation_tests(bringup bringup)
