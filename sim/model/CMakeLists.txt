pufstation_room(model_board link physics)
