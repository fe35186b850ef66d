#ifndef PROFCONV_CLI_COMMON_VERSION_H_
#define PROFCONV_CLI_COMMON_VERSION_H_

namespace profconv::cli {

inline constexpr char kVersion[] = "1.0.0";

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_COMMON_VERSION_H_
