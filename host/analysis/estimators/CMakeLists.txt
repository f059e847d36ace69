pufstation_room(estimators base)
target_link_libraries(estimators PRIVATE Boost::headers Eigen3::Eigen PkgConfig::highway)
