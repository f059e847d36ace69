pufstation_room(link bits PkgConfig::deflate)
