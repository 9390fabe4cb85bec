set(sources
  children.cpp
  cursor.cpp
  expression_parser.cpp
  lexer.cpp
  parse.cpp
  statement_parser.cpp
)
