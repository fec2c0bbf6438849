# R CMD check would fetch CRAN's and Bioconductor's indexes. Give it an empty repository instead.
local({
  repository <- tempfile()
  dir.create(file.path(repository, "src", "contrib"), recursive = TRUE)
  file.create(file.path(repository, "src", "contrib", "PACKAGES"))
  options(repos = c(CRAN = paste0("file://", repository)))
})
