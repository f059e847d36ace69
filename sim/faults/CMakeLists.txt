pufstation_room(faults link)
