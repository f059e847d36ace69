-- A run: one set of challenges, measured one way, on any number of boards.
CREATE TABLE runs (
  id               INTEGER PRIMARY KEY,
  name             TEXT NOT NULL UNIQUE,
  created_at       TEXT NOT NULL,     -- UTC
  program          TEXT NOT NULL,     -- the version that made it
  puf              TEXT NOT NULL,     -- '' if imported
  description      TEXT NOT NULL,
  fabric           INTEGER NOT NULL,
  variant          INTEGER NOT NULL,
  shape            TEXT NOT NULL,
  chains           INTEGER NOT NULL,  -- the XOR width
  taps             INTEGER NOT NULL,
  default_delay    INTEGER NOT NULL,
  challenge_bits   INTEGER NOT NULL,  -- 0 if the data came without challenges
  response_bits    INTEGER NOT NULL,
  votes            INTEGER NOT NULL,  -- 0 if not known
  rounds           INTEGER NOT NULL,
  delays           TEXT NOT NULL,     -- such as '1-20'; '0' for a PUF without delays
  settle_cycles    INTEGER NOT NULL,
  challenge_kind   TEXT NOT NULL,
  challenges       INTEGER NOT NULL,
  challenge_digest TEXT NOT NULL,     -- XXH3-128 of the packed challenges
  seed             INTEGER,           -- unsigned 64 bits, stored as signed
  block_challenges INTEGER NOT NULL,  -- no readout block crosses a multiple of this
  image            TEXT NOT NULL,     -- '' if not known
  fleet_seed       INTEGER,           -- these three only for model and Verilator boards
  noise            REAL,
  skew             REAL,
  temperature      REAL,
  voltage          REAL,
  checksum         INTEGER NOT NULL   -- of the columns that say how to read and extend the run
) STRICT;

CREATE TABLE run_tags (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  tag    TEXT NOT NULL,
  UNIQUE (run_id, tag)
) STRICT;

CREATE TABLE run_boards (
  id             INTEGER PRIMARY KEY,
  run_id         INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  serial         TEXT NOT NULL,
  kind           TEXT NOT NULL,  -- usb, verilator, model or imported
  simulated      INTEGER,        -- NULL if imported without a mark
  fingerprint    BLOB NOT NULL,  -- responses to fixed public challenges, to notice a swapped chip
  tuning         BLOB NOT NULL,  -- a signed byte for each Arbiter chain
  checksum       INTEGER NOT NULL,  -- of the five columns above
  damaged_frames INTEGER NOT NULL DEFAULT 0,
  retries        INTEGER NOT NULL DEFAULT 0,
  timeouts       INTEGER NOT NULL DEFAULT 0,
  overruns       INTEGER NOT NULL DEFAULT 0,
  rejoins        INTEGER NOT NULL DEFAULT 0,
  UNIQUE (run_id, serial)
) STRICT;

-- Boards that were chosen for a run but have yet to answer. The run is incomplete without them.
CREATE TABLE awaited_boards (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  serial TEXT NOT NULL,
  kind   TEXT NOT NULL,
  UNIQUE (run_id, serial)
) STRICT;

-- Challenges number `first` (from 0) onwards, each padded with zeros to whole bytes.
CREATE TABLE challenge_blocks (
  run_id   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  first    INTEGER NOT NULL,
  count    INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  bits     BLOB NOT NULL,
  UNIQUE (run_id, first)
) STRICT;

-- One board's readouts of `count` challenges at one delay.
CREATE TABLE readout_blocks (
  board_id           INTEGER NOT NULL REFERENCES run_boards ON DELETE CASCADE,
  delay              INTEGER NOT NULL,
  first              INTEGER NOT NULL,
  count              INTEGER NOT NULL,
  unsettled          INTEGER NOT NULL,  -- evaluations that had not settled when they were read
  responses_checksum INTEGER NOT NULL,
  outvoted_checksum  INTEGER NOT NULL,
  -- Round after round, each starting on a byte. One-bit responses are packed eight to a byte;
  -- wider ones are padded to whole bytes.
  responses          BLOB NOT NULL,
  -- By challenge, then round: little-endian counts of equal size. Empty for 1 vote or if unknown.
  outvoted           BLOB NOT NULL,
  UNIQUE (board_id, delay, first, count)
) STRICT;
