include(CMakeFindDependencyMacro)

find_dependency(Threads)
if(NOT TARGET Boost::headers)
  find_dependency(Boost 1.74 CONFIG)
endif()
if(NOT TARGET Eigen3::Eigen)
  # No version range accepts both Eigen 3.4 and 5.
  find_dependency(Eigen3 CONFIG)
  if(Eigen3_VERSION VERSION_LESS 3.4)
    set(rootnet_NOT_FOUND_MESSAGE "rootnet needs Eigen 3.4 or later; found ${Eigen3_VERSION}")
    set(rootnet_FOUND FALSE)
    return()
  endif()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/rootnet-targets.cmake")
