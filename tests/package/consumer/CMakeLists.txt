# A project of someone else's. By default it finds an installed rootnet.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

set(PROGRAM paths.cpp CACHE STRING "The source file to build")

# Stands in for a Boost from FetchContent, where only a library's own target leads to its headers.
if(BOOST_IN_PROJECT)
  foreach(library headers container math multiprecision)
    add_library(boost_${library} INTERFACE)
    add_library(Boost::${library} ALIAS boost_${library})
    target_compile_definitions(boost_${library} INTERFACE BOOST_HAS_${library})
  endforeach()
endif()

if(ROOTNET_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(rootnet GIT_REPOSITORY ${ROOTNET_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(rootnet)
elseif(ROOTNET_FOLDER)
  add_subdirectory(${ROOTNET_FOLDER} rootnet)
else()
  find_package(rootnet ${ROOTNET_VERSION_WANTED} CONFIG REQUIRED)
  # Compilers keep quiet about system headers, which would hide the warnings that this test looks for.
  set_target_properties(rootnet::rootnet PROPERTIES IMPORTED_NO_SYSTEM ON)
endif()

add_executable(consumer ${PROGRAM})
target_link_libraries(consumer PRIVATE rootnet::rootnet)
