set(sources
  fairness_test.cpp
  formula_test.cpp
  lasso_test.cpp
  reductions_test.cpp
  report_test.cpp
)
