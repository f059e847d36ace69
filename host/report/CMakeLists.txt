find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp text/*.cpp)
add_library(report STATIC ${sources})
pufstation_configure(report)
target_link_libraries(report PUBLIC api base PRIVATE nlohmann_json::nlohmann_json)

# Subfolders with a CMakeLists.txt are rooms of their own, which the daemon may use.
pufstation_add_rooms(host/report)
