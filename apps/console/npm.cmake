# granule_install_npm_packages(<folder> <result>)
#
# Installs what package-lock.json names into the folder, unless that is done. Sets <result> to why
# it could not, or to nothing.
function(granule_install_npm_packages folder result)
  set(${result} "" PARENT_SCOPE)
  find_program(NPM npm)
  if(NOT NPM)
    set(${result} "npm was not found" PARENT_SCOPE)
    return()
  endif()

  set(inputs package.json package-lock.json .npmrc)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})
  file(COPY ${inputs} DESTINATION ${folder})
  file(SHA256 ${folder}/package-lock.json digest)
  set(stamp ${folder}/node_modules/.installed-${digest})
  if(EXISTS ${stamp})
    return()
  endif()

  message(STATUS "Granule: installing the console's npm packages")
  execute_process(COMMAND ${NPM} ci --include=dev --prefer-offline --fetch-retries=1
    WORKING_DIRECTORY ${folder} TIMEOUT 600 RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE errors)
  if(status EQUAL 0)
    file(TOUCH ${stamp})
  else()
    message(NOTICE "${errors}")
    set(${result} "npm could not install its packages" PARENT_SCOPE)
  endif()
endfunction()
