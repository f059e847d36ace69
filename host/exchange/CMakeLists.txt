pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
find_library(CSV_LIBRARY csv REQUIRED)
pufstation_room(exchange bits Boost::headers PkgConfig::xxhash PkgConfig::zip ${CSV_LIBRARY})
