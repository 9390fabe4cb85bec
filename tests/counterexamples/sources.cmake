set(sources
  files_test.cpp
  keep_going_test.cpp
  replay_test.cpp
  step_test.cpp
  story_test.cpp
)
