cmake_minimum_required(VERSION 3.21)
project(rootnet VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Proved polynomial roots and ODE eigenproblems, with neural networks")

find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
# No version range accepts both Eigen 3.4 and 5.
find_package(Eigen3 CONFIG REQUIRED)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "rootnet needs Eigen 3.4 or later; found ${Eigen3_VERSION}")
endif()

add_library(rootnet INTERFACE)
add_library(rootnet::rootnet ALIAS rootnet)
target_include_directories(rootnet INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(rootnet INTERFACE cxx_std_20)
target_link_libraries(rootnet INTERFACE Boost::headers Eigen3::Eigen Threads::Threads)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/development.cmake)
endif()
