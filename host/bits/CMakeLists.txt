pufstation_room(bits base)
