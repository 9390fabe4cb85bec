set(sources
  expectation.cpp
  grade.cpp
  hand_ins.cpp
  marking.cpp
)
