set(sources
  reference_test.cpp
  report_test.cpp
  theorem_test.cpp
)
