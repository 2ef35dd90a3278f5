cmake_minimum_required(VERSION 3.21...3.31)

file(STRINGS include/rootnet/version.hpp version REGEX "^#define ROOTNET_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(rootnet VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Proved polynomial roots and ODE eigenproblems, with neural networks")

option(ROOTNET_INSTALL "Install rootnet's headers and package files" ${PROJECT_IS_TOP_LEVEL})

# A project that embeds rootnet may bring its own copies.
find_package(Threads REQUIRED)
if(NOT TARGET Boost::headers AND NOT TARGET boost_multiprecision)
  find_package(Boost 1.74 CONFIG REQUIRED)
endif()
if(NOT TARGET Eigen3::Eigen)
  # No version range accepts both Eigen 3.4 and 5.
  find_package(Eigen3 CONFIG REQUIRED)
  if(Eigen3_VERSION VERSION_LESS 3.4)
    message(FATAL_ERROR "rootnet needs Eigen 3.4 or later; found ${Eigen3_VERSION}")
  endif()
endif()

add_library(rootnet INTERFACE)
add_library(rootnet::rootnet ALIAS rootnet)
target_include_directories(rootnet INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(rootnet INTERFACE cxx_std_20)
target_link_libraries(rootnet INTERFACE $<TARGET_NAME_IF_EXISTS:Boost::headers> Eigen3::Eigen Threads::Threads)
# A Boost that is built in the project, as by FetchContent, keeps each library's headers in its own target.
foreach(library container math multiprecision)
  target_link_libraries(rootnet INTERFACE $<$<TARGET_EXISTS:boost_multiprecision>:Boost::${library}>)
endforeach()
include(cmake/rootnet-compiled.cmake)

if(ROOTNET_INSTALL)
  include(cmake/install.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/development.cmake)
endif()
