pufstation_room(bits base PkgConfig::highway)
