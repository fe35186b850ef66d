// libFuzzer's entry to the target that $FUZZ_TARGET names. tools/fuzz builds and runs it.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const name = std::getenv("FUZZ_TARGET");
  static const auto run = profconv::fuzz::FindTarget(name == nullptr ? "" : name).run;
  run({reinterpret_cast<const char*>(data), size});
  return 0;
}
