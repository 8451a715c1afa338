#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace confc::cli {

// Prints rows in aligned columns, as sinfo and squeue do. Cells are made printable.
void print_table(std::ostream& out, const std::vector<std::vector<std::string>>& rows);

}  // namespace confc::cli
