pkg_check_modules(highway_sort REQUIRED IMPORTED_TARGET libhwy-contrib)
pufstation_room(bitflip bits Boost::headers TBB::tbb PkgConfig::highway_sort)
