# The layers: what each folder may use. A folder is named by the last part of its path, and a library as in
# libraries.cmake. Whoever uses a folder may use all that it does, but for what follows PRIVATE.
# tests/layers holds every #include against this table.

heddle_folder(frontend/base fmt utfcpp)
heddle_folder(frontend/ir base)
heddle_folder(frontend/passes ir)
heddle_folder(frontend/sql ir)
heddle_folder(frontend/heddle/syntax base)
heddle_folder(frontend/heddle/compile syntax ir sql)
heddle_folder(frontend/promela ir Boost PRIVATE Wave)
heddle_folder(frontend/driver compile promela passes)
heddle_folder(por ir Boost)

heddle_folder(checker/result base)
heddle_folder(checker/platform result PRIVATE TBB POSIX)
heddle_folder(checker/store platform Boost xxHash)
heddle_folder(checker/machine por store)
heddle_folder(checker/semantics machine)
heddle_folder(checker/search semantics)
heddle_folder(checker/cluster search)
heddle_folder(checker/history store simdjson)
heddle_folder(checker/story search history)

heddle_folder(checker/analysis/safety story)
heddle_folder(checker/analysis/liveness safety)
heddle_folder(checker/analysis/serial liveness driver)
heddle_folder(checker/analysis/traces liveness passes)
heddle_folder(checker/analysis/domain liveness)
heddle_folder(checker/analysis/repair domain driver)
heddle_folder(checker/replay serial PRIVATE nlohmann_json)
heddle_folder(checker/lab compile result)

# The tools reach a search only through the library.
heddle_folder(checker/api driver lab platform por PRIVATE cluster history replay traces repair)
heddle_folder(checker/report api nlohmann_json)
heddle_folder(checker/tools/grader report PRIVATE libzip)
heddle_folder(checker/tools/debugger report PRIVATE libedit)
heddle_folder(checker/tools/lsp report)
heddle_folder(checker/tools/cli grader debugger lsp PRIVATE CLI11)
if(HEDDLE_MPI)
  heddle_folder(checker/tools/mpi cli PRIVATE MPI)
endif()
