// Runs a target on files, in any build and without libFuzzer.
//
//   replay                  lists the targets
//   replay TARGET FILE...   says of each file whether the parser found something in it

#include <cstdio>
#include <string>
#include <vector>

#include "base/io/file.h"
#include "tests/fuzz/targets.h"

int main(int argc, char** argv) {
  using namespace profconv;
  if (argc == 1) {
    for (const fuzz::Target& target : fuzz::AllTargets()) std::puts(target.name);
  }
  for (int i = 2; i < argc; ++i) {
    const absl::StatusOr<std::string> content = ReadRegularFile(argv[i]);
    fuzz::Require(content.ok(), content.status().message());
    const std::vector<char> bytes(content->begin(), content->end());  // With no NUL after it.
    std::printf("%s: ", argv[i]);
    std::fflush(stdout);
    std::puts(fuzz::FindTarget(argv[1]).run({bytes.data(), bytes.size()}) ? "read" : "refused");
  }
  return 0;
}
