# Write the study of write.py with R's own writers, each with its defaults.
study <- read.csv("pandas.csv")[-1]
write.table(study, "r-table.txt")
write.csv2(study, "r-csv2.csv")
write.table(transform(study, note = ""), "r-tabs.tsv", sep = "\t", quote = FALSE)
jsonlite::write_json(study, "r-jsonlite.json", digits = NA)
saveRDS(study, "r.rds")
save(study, file = "r.RData")
foreign::write.arff(study, "r.arff")
