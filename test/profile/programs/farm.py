"""Usage: python3 -m mpi4py.futures farm.py SECONDS...

Hands out one task for each argument, and prints how long they worked in all.
"""
import sys
import time

from mpi4py.futures import MPIPoolExecutor


def work(seconds):
    start = time.monotonic()
    time.sleep(seconds)
    return time.monotonic() - start


if __name__ == "__main__":
    with MPIPoolExecutor() as pool:
        print(f"{sum(pool.map(work, map(float, sys.argv[1:]))):.3f}")
