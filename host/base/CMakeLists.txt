pufstation_room(base Boost::headers fmt::fmt PkgConfig::sodium)
