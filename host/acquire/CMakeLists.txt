pufstation_room(acquire link store Boost::headers Threads::Threads)
