include(PlainLibrary)
racksim_find_plain_library(LibCSV csv.h csv)
