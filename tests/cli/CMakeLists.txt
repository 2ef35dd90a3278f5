rootnet_require_program(command)

add_test(NAME cli COMMAND Python3::Interpreter -B -m unittest discover --pattern *_test.py
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(cli PROPERTIES ENVIRONMENT ROOTNET_COMMAND=$<TARGET_FILE:rootnet_command>)
