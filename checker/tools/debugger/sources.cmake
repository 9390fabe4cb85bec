set(sources
  console.cpp
  prompt.cpp
  session.cpp
)
