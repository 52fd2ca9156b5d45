granule_add_module(model SIMULATED
  SOURCES
    agent.cpp blocks.cpp measurement.cpp meter.cpp parcel.cpp phases.cpp
    map/batch.cpp map/checksum.cpp map/dealer.cpp map/deputy.cpp map/hand.cpp map/host.cpp
    map/journal_file.cpp map/line.cpp map/resume.cpp map/run.cpp map/stock.cpp map/vigil.cpp
    map/worker.cpp
  USES core files measure)
