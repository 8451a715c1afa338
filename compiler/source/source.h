#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace confc {

// An index into Config::files.
using FileId = std::uint32_t;

// The bytes [begin, end) of one file.
struct Span {
  FileId file = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  auto operator<=>(const Span&) const = default;
};

// A place as people name it. Lines and columns count from 1; columns count characters.
struct Location {
  std::string file;
  int line = 1;
  int column = 1;
  int width = 1;     // characters to underline, within this line
  std::string text;  // the whole line
};

// A file's bytes, exactly as stored.
class SourceFile {
 public:
  SourceFile(std::string path, std::string bytes);

  const std::string& path() const { return path_; }
  const std::string& bytes() const { return bytes_; }
  int line_of(std::uint32_t offset) const;
  Location locate(Span span) const;

 private:
  std::string path_;
  std::string bytes_;
  std::vector<std::uint32_t> line_starts_;
};

}  // namespace confc
