pufstation_room(enroll acquire store TBB::tbb)
