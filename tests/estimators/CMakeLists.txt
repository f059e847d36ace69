find_package(nlohmann_json REQUIRED)
pufstation_tests(estimators estimators nlohmann_json::nlohmann_json PkgConfig::highway)
