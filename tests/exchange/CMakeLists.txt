pufstation_tests(exchange exchange)
pufstation_fuzzer(read_dataset exchange)
pufstation_fuzzer(read_lists exchange)
