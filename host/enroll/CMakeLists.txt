pufstation_room(enroll acquire store Boost::headers TBB::tbb)
