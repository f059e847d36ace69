pufstation_room(daemon api Boost::headers spdlog::spdlog TBB::tbb Threads::Threads)
