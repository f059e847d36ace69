-- What `calibrate` found for a board's Arbiter chains. Later runs apply it and keep a copy.
CREATE TABLE tunings (
  serial      TEXT NOT NULL,
  image       TEXT NOT NULL,
  steps       BLOB NOT NULL,  -- a signed byte for each chain
  fingerprint BLOB NOT NULL,  -- of the chip with those steps, so that no other chip inherits them
  checksum    INTEGER NOT NULL,  -- of the columns above
  created_at  TEXT NOT NULL,
  PRIMARY KEY (serial, image)
) STRICT;

-- What `tune-delay` chose: the default delay of later runs and enrollments on that image.
CREATE TABLE best_delays (
  image      TEXT NOT NULL,
  puf        TEXT NOT NULL,
  delay      INTEGER NOT NULL,
  checksum   INTEGER NOT NULL,  -- of the columns above
  run        TEXT NOT NULL,  -- the sweep that it came from
  created_at TEXT NOT NULL,
  PRIMARY KEY (image, puf)
) STRICT;
