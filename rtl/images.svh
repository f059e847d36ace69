// The one list of which image holds which fabric (docs/your-own-puf.md explains the columns).
// Each file that includes it defines FABRIC first. Keep a row on one line. A Verilator board
// loads the first image that holds the PUF it is asked for.

// image, module, id, variant, challenge bits, response bits, chains, taps, tuning range,
// cycles at rest, cycles running
`FABRIC("standard", arbiter_fabric,         1, 0,  64,   1, 8,  0, 31, 8,   8)
`FABRIC("standard", bistable_ring_fabric,   2, 0,  64,   1, 8,  0,  0, 2,  64)
`FABRIC("standard", hbn_fabric,             3, 0, 256, 256, 1, 20,  0, 3,   3)

`FABRIC("hbn-self", hbn_fabric,             3, 1, 256, 256, 1, 20,  0, 3,   3)

`FABRIC("ro",       ring_oscillator_fabric, 4, 0,  16,   1, 1,  0,  0, 4, 512)

// For the 10CL006.
`FABRIC("compact",  arbiter_fabric,         1, 0,  64,   1, 3,  0, 31, 8,   8)
`FABRIC("compact",  bistable_ring_fabric,   2, 0,  64,   1, 2,  0,  0, 2,  64)
`FABRIC("compact",  hbn_fabric,             3, 0, 256, 256, 1, 20,  0, 3,   3)
