granule_add_module(measure SIMULATED
  SOURCES
    any_report.cpp csv.cpp report.cpp report_csv.cpp report_json.cpp report_text.cpp stopwatch.cpp
    profile_text.cpp stream_report.cpp stream_report_saved.cpp table.cpp
  USES core
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# It reads MPI's clock, which a program that only prints reports must not need.
set_source_files_properties(stopwatch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
