#include "rollout/intent.h"

#include <algorithm>

#include "compiler/source/text.h"

namespace confc::rollout {

std::string digest_of(const std::vector<ManagedFile>& files) {
  std::vector<std::string> lines;
  for (const ManagedFile& file : files) lines.push_back(sha256(file.bytes) + file.name);
  std::ranges::sort(lines);
  return sha256(join(lines, "\n"));
}

}  // namespace confc::rollout
