pufstation_room(chips bits)
target_link_libraries(chips PRIVATE estimators Boost::headers Eigen3::Eigen TBB::tbb)
