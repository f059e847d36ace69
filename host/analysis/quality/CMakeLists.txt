pufstation_room(quality bits TBB::tbb)
