pufstation_room(entropy bits estimators)
target_link_libraries(entropy PRIVATE Boost::headers PkgConfig::highway TBB::tbb)
