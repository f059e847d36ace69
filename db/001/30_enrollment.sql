-- Identifiers here are random or derived from content, so they agree between merged databases.
-- Columns marked "secret" must stay out of every view.

-- What enrollments must share for their responses to be comparable.
CREATE TABLE enrollment_schemes (
  id             INTEGER PRIMARY KEY,
  image          TEXT NOT NULL,
  simulated      INTEGER NOT NULL,
  puf            TEXT NOT NULL,
  description    TEXT NOT NULL,
  fabric         INTEGER NOT NULL,
  variant        INTEGER NOT NULL,
  shape          TEXT NOT NULL,
  chains         INTEGER NOT NULL,
  taps           INTEGER NOT NULL,
  default_delay  INTEGER NOT NULL,
  challenge_bits INTEGER NOT NULL,
  response_bits  INTEGER NOT NULL,
  votes          INTEGER NOT NULL,
  delay          INTEGER NOT NULL,
  settle_cycles  INTEGER NOT NULL,
  checksum       INTEGER NOT NULL
) STRICT;

CREATE TABLE enrollments (
  id               INTEGER PRIMARY KEY,
  scheme_id        INTEGER NOT NULL REFERENCES enrollment_schemes,
  state            INTEGER NOT NULL,  -- 0 active, 1 replaced, 2 revoked; it only ever rises
  signature        BLOB NOT NULL,     -- secret: the first responses of the chip's survey
  tuning           BLOB NOT NULL,     -- a signed byte for each Arbiter chain
  checksum         INTEGER NOT NULL,  -- of the columns above, which are all that a look-up reads
  serial           TEXT NOT NULL,
  simulated        INTEGER NOT NULL,
  created_at       TEXT NOT NULL,
  measured_bits    INTEGER NOT NULL,  -- behind the next three figures
  ones             REAL NOT NULL,
  voted_error      REAL NOT NULL,
  error_clustering REAL NOT NULL,
  figures_checksum INTEGER NOT NULL,  -- of the columns from simulated to here
  temperature      REAL,
  voltage          REAL
) STRICT;
CREATE INDEX enrollments_by_serial ON enrollments (serial);
CREATE UNIQUE INDEX one_active_enrollment ON enrollments (serial, simulated) WHERE state = 0;

CREATE TABLE enrollment_tags (
  enrollment_id INTEGER NOT NULL REFERENCES enrollments,
  tag           TEXT NOT NULL,
  UNIQUE (enrollment_id, tag)
) STRICT;

-- Responses to the scheme's public challenges, from which distances between chips are estimated.
-- The id is an enrollment's, or that of a chip which was refused for resembling an enrolled one.
CREATE TABLE enrollment_surveys (
  id        INTEGER PRIMARY KEY,
  scheme_id INTEGER NOT NULL REFERENCES enrollment_schemes,
  responses BLOB NOT NULL,  -- secret
  checksum  INTEGER NOT NULL
) STRICT;

-- Challenge-response pairs, packed as in challenge_blocks and readout_blocks.
CREATE TABLE enrollment_pairs (
  id             INTEGER PRIMARY KEY,
  enrollment_id  INTEGER NOT NULL REFERENCES enrollments,
  count          INTEGER NOT NULL,
  spent          INTEGER NOT NULL,  -- this many leading pairs are used up; it only ever rises
  spent_checksum INTEGER NOT NULL,  -- of the columns above
  checksum       INTEGER NOT NULL,  -- of the columns below
  challenges     BLOB NOT NULL,     -- secret
  responses      BLOB NOT NULL      -- secret
) STRICT;
CREATE INDEX enrollment_pairs_by_enrollment ON enrollment_pairs (enrollment_id);

-- Rows are only ever added.
CREATE TABLE enrollment_events (
  id         INTEGER NOT NULL UNIQUE,
  at         TEXT NOT NULL,
  serial     TEXT NOT NULL,
  simulated  INTEGER,  -- NULL if the board never answered
  action     TEXT NOT NULL,  -- enroll, authenticate, top-up, identify or revoke
  outcome    TEXT NOT NULL,
  detail     TEXT NOT NULL,
  challenges INTEGER,
  distance   REAL,
  threshold  REAL,
  revoked_id INTEGER  -- the enrollment that a `revoke` command ended
) STRICT;
CREATE INDEX enrollment_events_by_serial ON enrollment_events (serial);

CREATE VIEW enrolled_boards AS
SELECT serial, e.simulated,
       CASE state WHEN 0 THEN 'active' WHEN 1 THEN 'replaced' ELSE 'revoked' END AS state,
       description AS puf, image, delay, created_at, ones, voted_error, temperature, voltage,
       iif(state = 0, (SELECT coalesce(sum(count - spent), 0) FROM enrollment_pairs
                       WHERE enrollment_id = e.id), 0) AS challenges_left
FROM enrollments AS e JOIN enrollment_schemes AS s ON s.id = scheme_id;
