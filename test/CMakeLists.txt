# Tests are mostly templates that run once, so they compile faster than they could ever run.
add_compile_options(-O1)
granule_add_folders()
