find_package(CLI11 2.1 CONFIG REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/program_dependencies.cmake)

# The command's reader is taken as source, since the rest of its toolkit is slow to build and needs more.
set(reader numbers.cpp reader/reader.cpp)
list(TRANSFORM reader PREPEND ${PROJECT_SOURCE_DIR}/examples/toolkit/)
add_library(bench_settings OBJECT settings.cpp ${reader})
set_target_properties(bench_settings PROPERTIES UNITY_BUILD ON)
target_include_directories(bench_settings PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(bench_settings PRIVATE rootnet::compiled CLI11::CLI11 libcsv::libcsv)

add_executable(bench_roots main.cpp single_calls.cpp batch_calls.cpp)
target_link_libraries(bench_roots PRIVATE bench_settings rootnet::compiled benchmark::benchmark)
target_include_directories(bench_roots PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_executable(bench_long_filters long_filters.cpp)
target_link_libraries(bench_long_filters PRIVATE rootnet::compiled)

# Builds peers/<name>.cpp, which defines <name>_peers(). Further arguments are its libraries.
macro(add_peer name version)
  target_sources(bench_roots PRIVATE peers/${name}.cpp)
  target_link_libraries(bench_roots PRIVATE ${ARGN})
  list(APPEND peers ${name}_peers)
  list(APPEND versions "${version}")
endmacro()

find_package(GSL QUIET)
if(GSL_FOUND)
  add_peer(gsl "GSL ${GSL_VERSION}" GSL::gsl)
endif()

add_peer(boost "Boost ${Boost_VERSION}")
add_peer(eigen "Eigen ${Eigen3_VERSION}")

find_package(LAPACK QUIET)
if(LAPACK_FOUND)
  # Builds of LAPACK differ greatly in speed, and the library's real name says which this is.
  list(GET LAPACK_LIBRARIES 0 lapack_library)
  file(REAL_PATH "${lapack_library}" lapack_library)
  cmake_path(GET lapack_library FILENAME lapack_library)
  add_peer(lapack "LAPACK (${lapack_library})" LAPACK::LAPACK)
endif()

find_path(MPSOLVE_INCLUDE_DIR mps/mps.h)
find_library(MPSOLVE_LIBRARY mps)
find_library(GMP_LIBRARY gmp)
if(MPSOLVE_INCLUDE_DIR AND MPSOLVE_LIBRARY AND GMP_LIBRARY)
  set(BENCH_HAS_MPSOLVE ON)
  file(STRINGS ${MPSOLVE_INCLUDE_DIR}/mps/version.h mpsolve_version REGEX "define MPS_[A-Z]+_VERSION")
  string(REGEX MATCHALL "[0-9]+" mpsolve_version "${mpsolve_version}")
  list(JOIN mpsolve_version "." mpsolve_version)
  add_peer(mpsolve "MPSolve ${mpsolve_version}" ${MPSOLVE_LIBRARY} ${GMP_LIBRARY})
  target_include_directories(bench_roots SYSTEM PRIVATE ${MPSOLVE_INCLUDE_DIR})
endif()

list(JOIN peers ", " peers)
list(JOIN versions ", " versions)
message(STATUS "bench_roots compares with ${versions}")

cmake_host_system_information(RESULT processor QUERY PROCESSOR_DESCRIPTION)
get_directory_property(options COMPILE_OPTIONS)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(REGEX MATCHALL " -[Om][-=.a-zA-Z0-9]*" speed_flags " ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
list(FILTER options INCLUDE REGEX "^-[Om]")
list(TRANSFORM options PREPEND " ")
string(JOIN "" compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" ${speed_flags} ${options})
if(benchmark_VERSION VERSION_GREATER_EQUAL 1.8)
  set(seconds_suffix s)
endif()
configure_file(build_facts.hpp.in build_facts.hpp @ONLY ESCAPE_QUOTES)

add_test(NAME bench_roots_smoke COMMAND bench_roots --smoke --benchmark_out=smoke.json)
set_tests_properties(bench_roots_smoke PROPERTIES FIXTURES_SETUP smoke_run)
# A leading zero, roots at zero, and complex coefficients with two roots close together.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/mixed.csv "0,2,0,-8\n1,-1,0,0\n1,-0.6-1.4i,-0.4+0.42i\n1,2i,3,4,5\n")
add_test(NAME bench_roots_file COMMAND bench_roots --smoke --file=mixed.csv --descending --mixed-degrees)
set_tests_properties(bench_roots_file PROPERTIES FAIL_REGULAR_EXPRESSION "failed=[1-9]|wrong=[1-9]")
find_package(Python3 3.10 QUIET)
if(Python3_FOUND)
  # No solver in machine arithmetic gets these polynomials right, so a judge that works must object.
  add_test(NAME bench_roots_report COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/bench/report smoke.json)
  set_tests_properties(bench_roots_report PROPERTIES FIXTURES_REQUIRED smoke_run
                       PASS_REGULAR_EXPRESSION "[|] ill_conditioned [|] 20 [|][^\n]*% bad")
endif()
