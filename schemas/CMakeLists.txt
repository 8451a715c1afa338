# Data compiled into the binary. The compiler's target takes it in.
add_library(confc_schemas INTERFACE)
