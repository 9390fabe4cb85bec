# Makes the program `heddle` a module for site/worker.js and editors/vscode/heddle-wasm.mjs.

foreach(file IN ITEMS platform/team platform/children tools/debugger/prompt tools/grader/zip tools/cli/history_command)
  string(REGEX MATCH "([a-z]+)/([a-z_]+)$" ignored ${file})
  set_source_files_properties(checker/${file}.cpp PROPERTIES HEADER_FILE_ONLY ON SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(heddle_${CMAKE_MATCH_1} PRIVATE playground/stand_ins/${CMAKE_MATCH_2}.cpp)
endforeach()
set_target_properties(heddle_promela PROPERTIES SOURCES playground/stand_ins/promela.cpp)
target_sources(heddle PRIVATE playground/progress.cpp)
set_target_properties(heddle PROPERTIES SUFFIX .mjs)
# From -O2 on the linker needs a newer Binaryen than conda-forge's Emscripten 4.0.9 comes with.
target_link_options(heddle PRIVATE -O1 -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker,node -lnodefs.js -sINVOKE_RUN=0
                    -sEXPORTED_RUNTIME_METHODS=callMain,FS -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=8MB
                    -sINITIAL_MEMORY=32MB)
