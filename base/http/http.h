#ifndef PROFCONV_BASE_HTTP_HTTP_H_
#define PROFCONV_BASE_HTTP_HTTP_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/http/url.h"
#include "base/http_options.h"
#include "base/sink.h"

namespace profconv {

struct HttpRequest {
  std::string url;                        // http or https. It may hold "user:password@".
  bool allow_file = false;                // A file: URL reads a regular file, as status 200 or 404.
  std::optional<absl::string_view> post;  // The body of a POST. Without one, the request is a GET.

  // Gets the body of a 2xx reply, in place of HttpReply::body. Once it has a byte, nothing is
  // retried, so after an error the caller must discard what it got.
  Sink* sink = nullptr;
  uint64_t max_size = uint64_t{64} << 20;  // Of the body, after any Content-Encoding is undone.

  // A try that failed after longer than this is not repeated. Zero is no limit.
  std::chrono::milliseconds retry_within{0};

  // Called on the caller's thread, about once a second or more, also while the server is silent.
  // `total` is 0 where it is unknown.
  std::function<void(uint64_t received, uint64_t total)> progress;
};

struct HttpReply {
  int status = 0;
  std::vector<std::pair<std::string, std::string>> headers;  // The names are in lower case.
  std::string body;     // Of a reply that is not ok(), only the start.
  std::string problem;  // Unless ok(): "HTTP 500: the server's text", as one printable line.

  bool ok() const { return status / 100 == 2; }

  // The first value of a header, or nothing. `name` is in lower case.
  absl::string_view Header(absl::string_view name) const;
};

// Sends requests one at a time, and keeps connections open between them. Each thread needs its own.
// libcurl is loaded by the first request of the process, so a client that is not used costs
// nothing.
class HttpClient {
 public:
  explicit HttpClient(HttpOptions options = {});
  ~HttpClient();

  // Follows redirects, though never from https to http, and retries. Whatever status the server
  // gives in the end is a reply, not an error.
  //
  // An error reads "URL: problem", with the URL as DisplayUrl (base/http/url.h) gives it. Its code
  // is kUnavailable, kDeadlineExceeded, kResourceExhausted (max_size), kPermissionDenied (TLS),
  // kInvalidArgument or kFailedPrecondition (no libcurl); or it is the sink's own.
  absl::StatusOr<HttpReply> Send(const HttpRequest& request);

  // Text that the server at `url` sent, as one short printable line without credentials.
  std::string Excerpt(absl::string_view url, absl::string_view body) const;

 private:
  class Session;

  HttpOptions options_;
  std::unique_ptr<Session> session_;
};

// Checks that the headers are well formed and that the files can be read. Send does this too.
absl::Status CheckHttpOptions(const HttpOptions& options);

// Parses a URL that a user gave, and checks the options. One without a scheme means https if the
// options have a certificate, so that what was meant for TLS is not sent in the clear.
absl::StatusOr<Url> ParseServerUrl(absl::string_view text, const HttpOptions& options);

// For a request made with the filters' HTTP flags: its error or its reply's problem, as "URL:
// problem; remedy". OK if the reply is.
absl::Status ExplainHttpFailure(absl::string_view url, const absl::StatusOr<HttpReply>& reply);

}  // namespace profconv

#endif  // PROFCONV_BASE_HTTP_HTTP_H_
