# Looks for what the command and the workbench need. Sets missing_for_command and missing_for_workbench to
# the names of what is absent, so that each program and its tests can be skipped together.

find_package(nlohmann_json 3.11 CONFIG QUIET)
find_package(muparser 2.3 CONFIG QUIET)
find_package(CLI11 2.1 CONFIG QUIET)

# libcsv describes itself to neither CMake nor pkg-config.
find_path(libcsv_INCLUDE_DIR csv.h)
find_library(libcsv_LIBRARY csv)
if(libcsv_INCLUDE_DIR AND libcsv_LIBRARY)
  set(libcsv_FOUND TRUE)
  if(NOT TARGET libcsv::libcsv)
    add_library(libcsv::libcsv UNKNOWN IMPORTED GLOBAL)
    set_target_properties(libcsv::libcsv PROPERTIES IMPORTED_LOCATION ${libcsv_LIBRARY}
                          INTERFACE_INCLUDE_DIRECTORIES ${libcsv_INCLUDE_DIR})
  endif()
endif()

# Debian describes cpp-httplib to pkg-config only.
find_package(httplib CONFIG QUIET)
if(NOT httplib_FOUND)
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)
  endif()
endif()

set(POSIX_FOUND ${UNIX})
set(missing_for_command)
set(missing_for_workbench)
foreach(dependency POSIX nlohmann_json muparser CLI11 libcsv httplib)
  if(NOT ${dependency}_FOUND)
    list(APPEND missing_for_command ${dependency})
    list(APPEND missing_for_workbench ${dependency})
  endif()
endforeach()
list(REMOVE_ITEM missing_for_command httplib)
list(JOIN missing_for_command ", " missing_for_command)
list(JOIN missing_for_workbench ", " missing_for_workbench)
