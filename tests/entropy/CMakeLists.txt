pufstation_tests(entropy entropy PkgConfig::highway TBB::tbb)
