pufstation_room(predict bits)
target_link_libraries(predict PRIVATE Eigen3::Eigen PkgConfig::highway TBB::tbb)
