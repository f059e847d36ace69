# One library for each subject, so that a test links only its own.
pufstation_add_rooms(host/analysis)
