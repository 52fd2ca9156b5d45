"""The efficiency of mpi4py.futures on two cores, for the costs that grain.cpp uses."""

import random
import time

from mpi4py.futures import MPIPoolExecutor

CASES = [(1e-6, 5000), (1e-5, 5000), (1e-4, 1000), (1e-3, 200), (1e-2, 60), (1e-1, 30)]


def compute(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass
    return seconds


def costs(count, mean, tail):
    if tail == "even":
        return [mean] * count
    values = [mean / 3 * ((index + 0.5) / count) ** (-2 / 3) for index in range(count)]
    random.Random(1).shuffle(values)
    return values


def main():
    with MPIPoolExecutor() as pool:
        list(pool.map(compute, [1e-3] * 10))
        for mean, count in CASES:
            for tail in "even", "heavy":
                items = costs(count, mean, tail)
                start = time.perf_counter()
                assert list(pool.map(compute, items)) == items
                seconds = time.perf_counter() - start
                print(f"{tail:5} {mean:6g} s: efficiency {sum(items) / 2 / seconds:.3f}")


if __name__ == "__main__":
    main()
