find_package(nlohmann_json 3 REQUIRED)
pufstation_room(bringup acquire usb)
target_link_libraries(bringup PRIVATE nlohmann_json::nlohmann_json)
