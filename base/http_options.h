#ifndef PROFCONV_BASE_HTTP_OPTIONS_H_
#define PROFCONV_BASE_HTTP_OPTIONS_H_

#include <chrono>
#include <string>
#include <vector>

#include "base/reason.h"

namespace profconv {

// Why a request failed.
inline constexpr Reason kNeedsCredentials = {"needs-credentials"};
inline constexpr Reason kRequestTimedOut = {"request-timed-out"};
inline constexpr Reason kReplyTooLarge = {"reply-too-large"};
inline constexpr Reason kTlsFailed = {"tls-failed"};
// The server, or a proxy, ended a request for a profile before its time was over.
inline constexpr Reason kRequestCut = {"request-cut"};
// Why a server's names are not used.
inline constexpr Reason kNeedsProgram = {"needs-program"};  // It cannot name these addresses.
inline constexpr Reason kOtherProcess = {"other-process"};  // It seems to run another program.

// How to talk to a server. Proxies come from the environment, as they do for curl.
struct HttpOptions {
  // Each bounds one try of one request. Zero is no limit.
  std::chrono::milliseconds timeout = std::chrono::seconds(30);  // From start to end.
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(10);
  std::chrono::milliseconds stall_timeout{0};  // Without a byte arriving.

  // Further tries after a broken connection or the statuses 429, 502, 503 and 504. The waits double
  // from 0.2 s, or follow Retry-After. A server that asks for more than `max_retry_wait` gets none.
  int retries = 3;
  std::chrono::milliseconds max_retry_wait = std::chrono::seconds(30);

  std::string ca_file;  // PEM certificates to trust instead of the system's.

  // These go only to the scheme, host and port of the request's own URL, whatever it redirects to.
  std::string certificate_file;      // PEM. It may hold the key too.
  std::string key_file;              // PEM, not encrypted.
  std::vector<std::string> headers;  // "Name: value".
};

}  // namespace profconv

#endif  // PROFCONV_BASE_HTTP_OPTIONS_H_
