find_package(nlohmann_json REQUIRED)
pufstation_tests(delay physics nlohmann_json::nlohmann_json)
