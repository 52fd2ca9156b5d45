granule_add_module(lines
  SOURCES
    ordering.cpp order.cpp text_encodings.cpp number_encodings.cpp
    buffer.cpp text.cpp spool.cpp threads.cpp machine.cpp budget.cpp simd.cpp
    bucket_sorter.cpp sample.cpp splitters.cpp partition.cpp group_sorter.cpp engine.cpp
    input.cpp merge.cpp local.cpp
    shared_file.cpp transfer.cpp shares.cpp output_part.cpp
    sample_sort.cpp sorted_block.cpp odd_even_sort.cpp across.cpp
  USES files model
  PRIVATE fmt::fmt hwy::hwy hwy::hwy_contrib Threads::Threads)
set_source_files_properties(simd.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
