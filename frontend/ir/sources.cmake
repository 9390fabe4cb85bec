set(sources
  print.cpp
  verify.cpp
)
