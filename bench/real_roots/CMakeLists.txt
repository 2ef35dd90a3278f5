add_executable(bench_real_roots main.cpp peers.cpp)
target_link_libraries(bench_real_roots PRIVATE rootnet::compiled)

# Both peers are headers, and join if CMAKE_INCLUDE_PATH leads to them.
find_path(CY_INCLUDE_DIR cyPolynomial.h)
find_path(POSELIB_INCLUDE_DIR PoseLib/misc/sturm.h)
foreach(peer CY POSELIB)
  if(${peer}_INCLUDE_DIR)
    target_include_directories(bench_real_roots SYSTEM PRIVATE ${${peer}_INCLUDE_DIR})
    target_compile_definitions(bench_real_roots PRIVATE BENCH_HAS_${peer})
    set_source_files_properties(peers.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
  endif()
endforeach()

add_test(NAME bench_real_roots_smoke COMMAND bench_real_roots --smoke)
