"""flip_bits.py FILE...: changes one bit in the middle of each file."""

import sys
from pathlib import Path

for file in map(Path, sys.argv[1:]):
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
