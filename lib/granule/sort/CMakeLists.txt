# Highway compiles each of these once for each instruction set, by including it again.
set(vector_sources local/word_maps.cpp local/word_sort.cpp)
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

granule_add_module(sort SIMULATED
  SOURCES
    partition_sort.cpp sort_by_key.cpp
    distributed/buckets.cpp distributed/collectives.cpp distributed/exchange.cpp
    distributed/levels.cpp distributed/odd_even.cpp distributed/record_block.cpp
    distributed/selection.cpp distributed/shares.cpp distributed/text_block.cpp
    local/comparison_kernel.cpp local/few_values.cpp local/local_sorter.cpp local/monotone.cpp
    local/partition.cpp local/permutation.cpp local/record_order.cpp local/rewriter.cpp
    local/scratch.cpp local/word_kernel.cpp local/word_splitters.cpp
    ${vector_sources}
  USES model
  PRIVATE fmt::fmt hwy::hwy hwy::hwy_contrib)
