#ifndef PROFCONV_BASE_HTTP_HTTP_CURL_H_
#define PROFCONV_BASE_HTTP_HTTP_CURL_H_

// One exchange with a server through libcurl, with no retry and no redirect.

#include <chrono>
#include <string>

#include "absl/status/status.h"
#include "base/http/http.h"
#include "base/http/url.h"

namespace profconv {

struct HttpExchange {
  absl::Status error;  // Why there is no whole reply. Unless it is the sink's, it lacks the URL.
  bool is_broken = false;  // The connection broke, so another try may work.
  bool sink_failed = false;
  bool sink_was_written = false;

  HttpReply reply;       // Without `problem`.
  std::string location;  // Where a redirect leads, as a whole URL.
  std::chrono::seconds retry_after{0};
};

class CurlHandle {
 public:
  CurlHandle() = default;
  CurlHandle(const CurlHandle&) = delete;
  CurlHandle& operator=(const CurlHandle&) = delete;
  ~CurlHandle();

  // Goes to `url`, not to request.url.
  HttpExchange Perform(const Url& url, const HttpRequest& request, const HttpOptions& options);

 private:
  void* handle_ = nullptr;
};

}  // namespace profconv

#endif  // PROFCONV_BASE_HTTP_HTTP_CURL_H_
