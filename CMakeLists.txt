cmake_minimum_required(VERSION 3.22)
project(heddle VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "A model checker for concurrent and transactional programs")

option(HEDDLE_TESTS "Build the tests, and check heddle's own assertions" OFF)
option(HEDDLE_ASSERTIONS "Check heddle's own assertions, in any type of build" OFF)
option(HEDDLE_MPI "Build heddle-mpi too, which needs MPI" OFF)
option(HEDDLE_UNITY "Compile the sources of each folder as one unit, which is faster" ON)
option(HEDDLE_WERROR "Treat warnings as errors" OFF)
set(HEDDLE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)  # No folder waits for another to be built.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${HEDDLE_WERROR}>:-Werror>)

if(HEDDLE_SANITIZE)
  add_compile_options(-fsanitize=${HEDDLE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${HEDDLE_SANITIZE})
  add_compile_definitions(HEDDLE_SANITIZED _GLIBCXX_ASSERTIONS)
endif()

if(HEDDLE_TESTS OR HEDDLE_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()

include(cmake/libraries.cmake)
include(cmake/folders.cmake)
include(cmake/layers.cmake)

target_compile_definitions(heddle_cli PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")
# These read headers that are slow, or whose names clash with ours.
set_source_files_properties(checker/report/graph_report.cpp checker/report/grade_report.cpp checker/tools/cli/request.cpp
                            checker/tools/debugger/prompt.cpp frontend/promela/text/preprocessor.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
include(cmake/embed_page.cmake)
heddle_embed_page(heddle_report)

if(HEDDLE_SANITIZE MATCHES thread)
  set_source_files_properties(checker/platform/team.cpp PROPERTIES HEADER_FILE_ONLY ON SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(heddle_platform PRIVATE tests/platform/team_of_threads.cpp)
endif()

# A search spends its time in these.
foreach(hot IN ITEMS store machine semantics search)
  target_compile_options(heddle_${hot} PRIVATE $<$<CONFIG:Release,Browser>:-O3>)
endforeach()

# No command spends its time in these, and so they build in two thirds of the time.
foreach(cold IN ITEMS api cli debugger grader lab repair replay serial)
  target_compile_options(heddle_${cold} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

add_library(heddle_counted_heap OBJECT checker/tools/cli/counted_heap.cpp)
target_link_libraries(heddle_counted_heap PUBLIC heddle_platform)

add_executable(heddle checker/tools/cli/main.cpp)
target_link_libraries(heddle PRIVATE heddle_cli heddle_counted_heap)

if(EMSCRIPTEN)
  include(playground/program.cmake)
  return()
endif()

include(cmake/library.cmake)

if(HEDDLE_MPI)
  add_executable(heddle-mpi checker/tools/mpi/main.cpp)
  target_link_libraries(heddle-mpi PRIVATE heddle_mpi heddle_counted_heap)
  install(TARGETS heddle-mpi)
endif()

add_executable(history_benchmark EXCLUDE_FROM_ALL benchmarks/histories/main.cpp)
target_link_libraries(history_benchmark PRIVATE heddle_history)
add_executable(library_benchmark EXCLUDE_FROM_ALL benchmarks/interfaces/library.cpp)
target_link_libraries(library_benchmark PRIVATE heddle::heddle)

include(packaging/install.cmake)

if(HEDDLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
