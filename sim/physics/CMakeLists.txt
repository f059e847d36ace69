pufstation_room(physics bits PkgConfig::highway)
