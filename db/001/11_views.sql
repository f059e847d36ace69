-- These need nothing but SQLite's built-in functions. json_each over a list of n zeros counts to n,
-- and instr() in a list of digits reads one hexadecimal digit.

CREATE VIEW challenges AS
SELECT runs.name AS run,
       block.first + item.key + 1 AS challenge_number,
       hex(substr(block.bits, item.key * ((challenge_bits + 7) / 8) + 1, (challenge_bits + 7) / 8))
         AS challenge
FROM runs
CROSS JOIN challenge_blocks AS block ON block.run_id = runs.id
CROSS JOIN json_each('[' || replace(hex(zeroblob(block.count - 1)), '00', '0,') || '0]') AS item;

-- One row a readout. Challenges and responses are hexadecimal; a one-bit response is '0' or '1'.
CREATE VIEW readouts AS
WITH positions AS (
  SELECT runs.id AS run_id, runs.name AS run, board.serial, board.simulated, block.delay,
         block.first, block.responses, block.outvoted, challenge_bits, response_bits,
         item.key AS place,
         item.key / rounds AS offset_in_block,
         item.key % rounds AS round_index,
         (item.key % rounds) * (length(block.responses) / rounds) AS round_start,
         (response_bits + 7) / 8 AS response_bytes,
         length(block.outvoted) / (block.count * rounds) AS count_bytes
  FROM runs
  CROSS JOIN run_boards AS board ON board.run_id = runs.id
  CROSS JOIN readout_blocks AS block ON block.board_id = board.id
  CROSS JOIN json_each(
    '[' || replace(hex(zeroblob(block.count * rounds - 1)), '00', '0,') || '0]') AS item
), digits AS (
  SELECT *, hex(substr(outvoted, place * count_bytes + 1, count_bytes)) || '000000' AS count_hex
  FROM positions
)
SELECT run, serial AS board, simulated, delay, round_index + 1 AS round,
       first + offset_in_block + 1 AS challenge_number,
       (SELECT hex(substr(source.bits,
                          (digits.first + offset_in_block - source.first)
                            * ((challenge_bits + 7) / 8) + 1,
                          (challenge_bits + 7) / 8))
        FROM challenge_blocks AS source
        WHERE source.run_id = digits.run_id AND source.first <= digits.first + offset_in_block
        ORDER BY source.first DESC LIMIT 1) AS challenge,
       iif(response_bits = 1,
           CAST((instr('123456789ABCDEF',
                       substr(hex(substr(responses, round_start + offset_in_block / 8 + 1, 1)),
                              offset_in_block % 8 / 4 + 1, 1))
                 >> (3 - offset_in_block % 4)) & 1 AS TEXT),
           hex(substr(responses, round_start + offset_in_block * response_bytes + 1,
                      response_bytes))) AS response,
       iif(count_bytes = 0, NULL,
           (instr('123456789ABCDEF', substr(count_hex, 1, 1)) << 4)
           + instr('123456789ABCDEF', substr(count_hex, 2, 1))
           + (instr('123456789ABCDEF', substr(count_hex, 3, 1)) << 12)
           + (instr('123456789ABCDEF', substr(count_hex, 4, 1)) << 8)
           + (instr('123456789ABCDEF', substr(count_hex, 5, 1)) << 20)
           + (instr('123456789ABCDEF', substr(count_hex, 6, 1)) << 16)
           + (instr('123456789ABCDEF', substr(count_hex, 7, 1)) << 28)
           + (instr('123456789ABCDEF', substr(count_hex, 8, 1)) << 24)) AS outvoted
FROM digits;
