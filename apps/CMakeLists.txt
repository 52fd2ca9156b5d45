granule_add_folders()
