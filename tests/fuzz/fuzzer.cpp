#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.h"

// libFuzzer's entry point. $CONFC_FUZZ_TARGET names the target.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const char* name = std::getenv("CONFC_FUZZ_TARGET");
  const auto targets = confc::fuzz::targets();
  const auto target = std::ranges::find(targets, name == nullptr ? "" : name, &confc::fuzz::Target::name);
  if (target == targets.end()) std::abort();
  target->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
