set(sources
  command_test.cpp
  decide_test.cpp
  property_test.cpp
  read_test.cpp
)
