pufstation_room(page report)
