#ifndef PROFCONV_CLI_FLAGS_HTTP_FLAGS_H_
#define PROFCONV_CLI_FLAGS_HTTP_FLAGS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/http_options.h"
#include "cli/common/filter.h"
#include "cli/common/flags.h"

namespace profconv::cli {

// The flags that say how to talk to a server that the user named.
class HttpFlags {
 public:
  void Declare(Flags& flags);

  // After the command line is parsed: reads the files of headers, and checks the whole. A second
  // call reads nothing again.
  absl::Status Finish(Filter& filter);

  const HttpOptions& options() const { return options_; }
  std::optional<uint64_t> max_reply_size() const { return max_reply_size_; }

 private:
  HttpOptions options_;
  std::vector<std::string> headers_;  // As typed.
  std::optional<uint64_t> max_reply_size_;
};

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_FLAGS_HTTP_FLAGS_H_
