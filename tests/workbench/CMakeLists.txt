rootnet_require_program(workbench)

function(rootnet_add_workbench_test name)
  add_test(NAME workbench_${name} COMMAND Python3::Interpreter -B -m unittest ${name}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment ROOTNET_WORKBENCH=$<TARGET_FILE:rootnet_workbench> ${ARGN})
  set_tests_properties(workbench_${name} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

rootnet_add_workbench_test(server)

find_program(CHROMIUM_PROGRAM NAMES chromium chromium-browser google-chrome)
find_program(CHROMEDRIVER_PROGRAM chromedriver)
find_program(GNUPLOT_PROGRAM gnuplot)
if(CHROMIUM_PROGRAM AND CHROMEDRIVER_PROGRAM AND GNUPLOT_PROGRAM)
  rootnet_add_workbench_test(page CHROMIUM=${CHROMIUM_PROGRAM} CHROMEDRIVER=${CHROMEDRIVER_PROGRAM}
                             SCREENSHOTS=${CMAKE_CURRENT_BINARY_DIR})
else()
  message(STATUS "rootnet: skipping the test of the workbench's page, which needs Chromium, chromedriver and gnuplot")
endif()
