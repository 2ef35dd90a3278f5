# A project of someone else's. By default it finds an installed rootnet.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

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

add_executable(consumer main.cpp ${EXTRA_SOURCES})
target_link_libraries(consumer PRIVATE rootnet::rootnet)
