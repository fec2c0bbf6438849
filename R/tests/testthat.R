library(testthat)
library(genewire)

test_check("genewire")
