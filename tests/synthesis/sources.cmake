set(sources
  domain_test.cpp
  minimal_test.cpp
  output_test.cpp
)
