#pragma once

// Sorting data that is spread over the ranks of a communicator. See docs/sorting.md.

#include <granule/model.hpp>
#include <granule/sort/odd_even_sort.hpp>
#include <granule/sort/partition_sort.hpp>
#include <granule/sort/sample_sort.hpp>
#include <granule/sort/sort_by_key.hpp>
