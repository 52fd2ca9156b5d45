# Usage: cmake -DTOOL=<granule-manifest> -DSTAGE=<shared object> -P write-manifest.cmake
file(REMOVE ${STAGE}.json)
file(SHA256 ${STAGE} digest)
execute_process(COMMAND ${TOOL} ${STAGE} ${digest} COMMAND_ERROR_IS_FATAL ANY)
