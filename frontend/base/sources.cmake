set(sources
  decode.cpp
  diagnostic.cpp
  source.cpp
  text.cpp
)
