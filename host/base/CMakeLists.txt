pufstation_room(base fmt::fmt PkgConfig::sodium)
