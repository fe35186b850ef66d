#ifndef PROFCONV_LOAD_LOOKS_H_
#define PROFCONV_LOAD_LOOKS_H_

#include <string>

#include "converters/reader.h"

namespace profconv {

// What an input that no reader takes seems to be.
struct Looks {
  std::string description;  // To follow "is": "JSON that starts with ...".
  bool is_program = false;
};

Looks LooksOf(const Preview& input);

}  // namespace profconv

#endif  // PROFCONV_LOAD_LOOKS_H_
