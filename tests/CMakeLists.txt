find_package(doctest REQUIRED)

# Optimising the tests themselves any further takes longer than it saves.
if(HEDDLE_SANITIZE)
  add_compile_options(-O0)
else()
  add_compile_options(-O1)
endif()

add_library(heddle_test_main STATIC main.cpp)
target_link_libraries(heddle_test_main PUBLIC doctest::doctest)

# heddle_test(frontend compile ...) makes one doctest program of the sources in tests/frontend.
function(heddle_test folder)
  add_executable(test_${folder})
  heddle_add_sources(test_${folder} ${folder})
  list(TRANSFORM ARGN PREPEND heddle_)
  target_link_libraries(test_${folder} PRIVATE heddle_test_main ${ARGN})
  target_compile_definitions(test_${folder} PRIVATE HEDDLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME layers COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/layers/test_layers.py)

add_test(NAME mutants-fit COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/mutants/mutants.py)
add_test(NAME process COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/cli/process.sh $<TARGET_FILE:heddle>)
add_subdirectory(fuzz)

add_library(heddle_test_support STATIC)
heddle_add_sources(heddle_test_support support)
target_link_libraries(heddle_test_support PUBLIC heddle_base)

# For the tests that run commands as the program does, and may look inside as well.
add_library(heddle_program INTERFACE)
target_link_libraries(heddle_program INTERFACE heddle_cli heddle_story $<TARGET_OBJECTS:heddle_counted_heap>)

heddle_test(api library)
heddle_test(generator test_support syntax)
heddle_test(frontend driver)
heddle_test(parallel liveness driver test_support)
heddle_test(store store counted_heap)
heddle_test(cli program test_support)
heddle_test(cluster program test_support)
heddle_test(campaign program test_support)
heddle_test(history program)
heddle_test(promela program)
heddle_test(traces test_support program)
heddle_test(liveness program test_support)
heddle_test(reductions program test_support)
heddle_test(transactions program test_support)
heddle_test(databases program)
heddle_test(linearizable program test_support)
heddle_test(memory program test_support)
heddle_test(synthesis program test_support)
heddle_test(counterexamples program test_support)
add_test(NAME terminal
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/counterexamples/test_terminal.py
                 $<TARGET_FILE:heddle>)

foreach(script IN ITEMS cli/test_readers databases/test_workloads labs/test_grade labs/test_marks labs/test_labs docs/test_commands)
  string(REGEX REPLACE ".*/test_" "" name ${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py $<TARGET_FILE:heddle>)
endforeach()
add_test(NAME completion COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/packaging/completion.sh $<TARGET_FILE:heddle>
                                 ${PROJECT_SOURCE_DIR}/packaging/heddle.bash)

foreach(flags IN ITEMS "--jobs;1" "--jobs;4" "--reduce;none" "--reduce;local" "--reduce;sharing" "--reduce;por"
                       "--reduce;symmetry")
  string(REPLACE ";" "-" name "expect${flags}")
  add_test(NAME ${name} COMMAND heddle test models tests/cases ${flags} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# What CI also runs under sanitizers. The others cap or count memory, or take long there.
set(quick frontend store history traces liveness transactions linearizable)
set_tests_properties(${quick} terminal labs expect--jobs-4 PROPERTIES LABELS quick)
list(TRANSFORM quick PREPEND test_)
add_custom_target(quick_tests)
add_dependencies(quick_tests heddle fuzzers ${quick})
