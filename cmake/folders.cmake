# Gives a target the files that a folder's sources.cmake lists.
#
# Most of a compiler's or linter's time goes into the standard headers, so with HEDDLE_UNITY the sources of
# each folder are read as one. A name that is local to a file must therefore be unique in its folder.
function(heddle_add_sources target folder)
  include(${folder}/sources.cmake)
  list(TRANSFORM sources PREPEND ${folder}/)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HEDDLE_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    get_filename_component(group ${source} DIRECTORY)
    get_filename_component(group ${group} NAME)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# heddle_folder(frontend/ir base ...) makes the library `heddle_ir` of a folder. See layers.cmake.
function(heddle_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 uses "" "" PRIVATE)
  get_filename_component(name ${folder} NAME)
  add_library(heddle_${name} STATIC)
  heddle_add_sources(heddle_${name} ${folder})
  target_include_directories(heddle_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  list(TRANSFORM uses_UNPARSED_ARGUMENTS PREPEND heddle_)
  list(TRANSFORM uses_PRIVATE PREPEND heddle_)
  target_link_libraries(heddle_${name} PUBLIC ${uses_UNPARSED_ARGUMENTS} PRIVATE ${uses_PRIVATE})
  if(NOT TARGET heddle_api OR name STREQUAL api)
    set_property(GLOBAL APPEND PROPERTY HEDDLE_LIBRARY_OBJECTS $<TARGET_OBJECTS:heddle_${name}>)
  endif()
endfunction()
