include(PlainLibrary)
racksim_find_plain_library(Unistring uniconv.h unistring)
