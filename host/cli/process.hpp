#pragma once

namespace pufstation::cli {

// Sets up signals, limits and the instruction set. Throws BadInput for a wrong PUFSTATION_SIMD.
void prepare_process();

// Whether SIGINT, SIGTERM or SIGHUP has come. A second of the same kind ends the process at once.
bool is_interrupted();

}  // namespace pufstation::cli
