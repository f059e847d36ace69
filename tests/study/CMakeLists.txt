find_package(nlohmann_json REQUIRED)
pufstation_tests(study study nlohmann_json::nlohmann_json)
