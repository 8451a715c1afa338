#include "compiler/spec/extra_files.h"

#include <array>
#include <charconv>
#include <span>
#include <string_view>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::spec {
namespace {

Result<unsigned> read_file_mode(const Yaml& node) {
  const std::string_view digits = std::string_view(node.text).substr(node.text.starts_with("0o") ? 2 : 0);
  unsigned mode = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), mode, 8);
  if (error != std::errc() || end != digits.data() + digits.size() || digits.size() < 3 || mode > 07777U) {
    return fail_at(node, fmt::format("`{}` is not a mode", printable(node.text)),
                   "Write it in octal, as chmod takes it: 0644, 0755 or 0600.");
  }
  if ((mode & 0400U) == 0) {
    return fail_at(node, fmt::format("mode {:04o} does not let the file's owner read it", mode),
                   "The digits are octal, as in 0644.");
  }
  return mode;
}

Result<ExtraFile> read_extra_file(const Yaml& item) {
  static constexpr std::array<std::string_view, 3> fields{"path", "mode", "text"};
  ExtraFile file{.path = item.text, .line = item.line, .column = item.column};
  if (item.kind == Yaml::Kind::map) {
    if (const auto checked = check_keys(item, fields); !checked) return fail(checked.error());
    if (const Yaml* path = item.find("path")) file.path = path->text;
    if (const Yaml* text = item.find("text")) {
      const auto bytes = as_text(*text);
      if (!bytes) return fail(bytes.error());
      file.text = *bytes;
    }
    if (const Yaml* stated = item.find("mode")) {
      const auto mode = read_file_mode(*stated);
      if (!mode) return fail(mode.error());
      file.mode = *mode;
    }
  }
  if (!file.path.empty()) return file;
  return fail_at(item, "an extra file needs a path",
                 "Write `prolog.sh`, or `{path: prolog.sh, mode: 0700}`.");
}

}  // namespace

Result<std::vector<ExtraFile>> read_extra_files(const Yaml& node) {
  std::vector<ExtraFile> files;
  if (node.kind == Yaml::Kind::null) return files;
  Result<void> all;
  for (const Yaml& item : node.kind == Yaml::Kind::list ? std::span(node.items) : std::span(&node, 1)) {
    const auto file = read_extra_file(item);
    if (file) {
      files.push_back(*file);
    } else {
      add_error(all, file.error());
    }
  }
  return all.map([&] { return files; });
}

}  // namespace confc::spec
