#ifndef PROFCONV_SYMBOLIZE_DEMANGLE_JAVA_NAMES_H_
#define PROFCONV_SYMBOLIZE_DEMANGLE_JAVA_NAMES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "symbolize/demangle_style.h"

namespace profconv {

struct JavaMethod {
  absl::string_view original;
  std::string name;  // "java.util.HashMap.put". With kFull, the signature too.
  absl::string_view file;
  int64_t line = 0;
};

// The methods, innermost first, in a name that a JVM or its agent gave to some code:
//
//   void java.lang.Thread.run()                    the JDK's own maps
//   Ljava/lang/Thread;::run                        perf-map-agent, perhaps with "()V", "(A.java:7)"
//   Ljava/lang/Thread;run()V                       perf's JVMTI agent
//   LShop;::checkout->LCart;::total                perf-map-agent's `unfoldall`
//   LCart;::total in LShop;::checkout              perf-map-agent's `unfold`
//
// Empty for any other name.
std::vector<JavaMethod> ParseJavaMethods(absl::string_view text, DemangleStyle style);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_DEMANGLE_JAVA_NAMES_H_
