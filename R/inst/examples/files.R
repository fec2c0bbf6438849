path <- tempfile(fileext = ".csv")
write.csv(data.frame(source = c("A", "B"), target = c("B", "C")), path, row.names = FALSE)
getNetwork(readNetworks(c(ctrl = path)))
