set(mpi_sources
  transfer.cpp shares.cpp output_part.cpp sample_sort.cpp odd_even_sort.cpp across.cpp)
granule_add_module(lines
  SOURCES
    ordering.cpp order.cpp text_encodings.cpp number_encodings.cpp
    buffer.cpp text.cpp spool.cpp threads.cpp machine.cpp budget.cpp simd.cpp
    bucket_sorter.cpp sample.cpp splitters.cpp partition.cpp group_sorter.cpp engine.cpp
    input.cpp merge.cpp local.cpp shared_file.cpp sorted_block.cpp
    ${mpi_sources}
  USES files model
  PRIVATE fmt::fmt hwy::hwy Threads::Threads)

# In a unity build too, a program that sorts alone must not need MPI. Highway includes simd.cpp again.
get_target_property(sources granule_lines SOURCES)
list(REMOVE_ITEM sources simd.cpp)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP alone)
set_source_files_properties(${mpi_sources} PROPERTIES UNITY_GROUP across)
set_target_properties(granule_lines PROPERTIES UNITY_BUILD_MODE GROUP)
