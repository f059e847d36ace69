"""The store's checksum, for benchmarks that write rows of their own."""

import ctypes

XXH3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
XXH3.argtypes = (ctypes.c_char_p, ctypes.c_size_t, ctypes.c_int64)
XXH3.restype = ctypes.c_int64


def checksum_values(*values: int | bytes) -> int:
    total = 0
    for value in values:
        data = value.to_bytes(8, "little", signed=True) if isinstance(value, int) else value
        total = XXH3(data, len(data), total)
    return total
