include(CMakeFindDependencyMacro)

# A project in C alone still compiles rootnet::c as C++.
if(NOT CMAKE_CXX_COMPILER_LOADED)
  enable_language(CXX)
endif()

find_dependency(Threads)
if(NOT TARGET Boost::headers AND NOT TARGET boost_multiprecision)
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
if(NOT TARGET rootnet::compiled)
  include("${CMAKE_CURRENT_LIST_DIR}/rootnet-compiled.cmake")
endif()
