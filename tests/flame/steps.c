// Spends its time in Parse and Evaluate, in the proportion that its two arguments give.
#include <stdlib.h>

#include "tests/support/burn.h"

static void Parse(const char* amount) { Burn(20 * atol(amount)); }

static void Evaluate(const char* amount) { Burn(20 * atol(amount)); }

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  Parse(argv[1]);
  Evaluate(argv[2]);
  return 0;
}
