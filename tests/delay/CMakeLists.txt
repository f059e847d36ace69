find_package(nlohmann_json REQUIRED)
pufstation_tests(delay physics nlohmann_json::nlohmann_json)

add_executable(delay_timing timing.cpp)
pufstation_configure(delay_timing)
target_link_libraries(delay_timing PRIVATE physics)
