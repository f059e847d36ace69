pufstation_tests(store store physics)
