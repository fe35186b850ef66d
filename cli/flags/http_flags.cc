#include "cli/flags/http_flags.h"

#include <chrono>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "base/http/http.h"
#include "base/input.h"
#include "base/io/line_reader.h"
#include "base/status.h"

namespace profconv::cli {
namespace {

constexpr double kMaxTimeoutSeconds = 1e6;

absl::Status ReadHeaders(const std::string& path, std::vector<std::string>& headers) {
  ASSIGN_OR_RETURN(Input input, Input::Open(path));
  LineReader lines(input);
  for (absl::string_view line; lines.Next(line);) {
    line = absl::StripAsciiWhitespace(line);
    if (!line.empty() && line[0] != '#') headers.emplace_back(line);
  }
  return lines.status();
}

}  // namespace

void HttpFlags::Declare(Flags& flags) {
  flags.Section("HTTP");
  flags.AddRemedy(kNeedsCredentials, "give credentials with --header");
  flags.AddRemedy(kRequestTimedOut, "--timeout allows longer");
  flags.AddRemedy(kReplyTooLarge, "--max-reply allows more");
  flags.AddRemedy(kTlsFailed, "check --tls-ca, --tls-cert and --tls-key");
  flags.AddRemedy(kRequestCut, "if the server or a proxy limits a request's time, lower --seconds");
  flags.AddRemedy(kNeedsProgram, "pass its unstripped program with --binary");
  flags.AddRemedy(kOtherProcess, "ask the process that was profiled, or pass --trust-remote");
  flags.Add("--header=LINE", "send 'NAME: VALUE', or with @FILE each line of FILE (repeatable)",
            &headers_);
  flags.Add("--tls-ca=FILE", "trust these certificates, not the system's", &options_.ca_file);
  flags.Add("--tls-cert=FILE", "the client's certificate", &options_.certificate_file);
  flags.Add("--tls-key=FILE", "its key, if that is in another file", &options_.key_file);
  flags.Add(
      "--timeout=SECONDS", "for each request (default: 30; 0 is none)",
      [this](absl::string_view text) {
        double seconds = 0;
        if (!absl::SimpleAtod(text, &seconds) || !(seconds >= 0 && seconds <= kMaxTimeoutSeconds)) {
          return absl::InvalidArgumentError("a number of seconds from 0 to 1000000");
        }
        options_.timeout = options_.connect_timeout =
            std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
        return absl::OkStatus();
      });
  flags.Add("--retries=N", "further tries for a busy server (default: 3)", &options_.retries);
  flags.Add("--max-reply=MIB", "the largest reply (default: 64 for names, 1024 for a profile)",
            [this](absl::string_view text) {
              uint32_t mebibytes = 0;
              if (!absl::SimpleAtoi(text, &mebibytes) || mebibytes == 0) {
                return absl::InvalidArgumentError("a whole number from 1 up");
              }
              max_reply_size_ = uint64_t{mebibytes} << 20;
              return absl::OkStatus();
            });
}

absl::Status HttpFlags::Finish(Filter& filter) {
  for (const std::string& header : std::exchange(headers_, {})) {
    if (absl::StartsWith(header, "@")) {
      RETURN_IF_ERROR(ReadHeaders(header.substr(1), options_.headers));
    } else {
      options_.headers.push_back(header);
    }
  }
  absl::Status status = CheckHttpOptions(options_);
  if (absl::IsInvalidArgument(status)) filter.UsageError(status.message());
  return status;
}

}  // namespace profconv::cli
