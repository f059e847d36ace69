pufstation_tests(link link Boost::headers)
pufstation_fuzzer(frame link)
