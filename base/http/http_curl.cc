#include "base/http/http_curl.h"

#include <curl/curl.h>
#include <dlfcn.h>

#include <algorithm>
#include <optional>
#include <type_traits>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace profconv {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kMaxErrorBody = 16 << 10;
constexpr size_t kMaxHeaderBytes = 256 << 10;
constexpr absl::string_view kCheckProxy = "; check http_proxy, https_proxy and no_proxy";

struct Curl {
  decltype(&curl_global_init) global_init = nullptr;
  decltype(&curl_easy_init) init = nullptr;
  decltype(&curl_easy_cleanup) cleanup = nullptr;
  decltype(&curl_easy_reset) reset = nullptr;
  decltype(&curl_easy_setopt) setopt = nullptr;
  decltype(&curl_easy_perform) perform = nullptr;
  decltype(&curl_easy_getinfo) getinfo = nullptr;
  decltype(&curl_easy_strerror) strerror = nullptr;
  decltype(&curl_slist_append) append = nullptr;
  decltype(&curl_slist_free_all) free_list = nullptr;
};

std::optional<Curl> LoadCurl() {
  void* library = dlopen("libcurl.so.4", RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) library = dlopen("libcurl-gnutls.so.4", RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) return std::nullopt;
  bool found = true;
  const auto find = [&](const char* name, auto& function) {
    function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(dlsym(library, name));
    found &= function != nullptr;
  };
  Curl curl;
  find("curl_global_init", curl.global_init);
  find("curl_easy_init", curl.init);
  find("curl_easy_cleanup", curl.cleanup);
  find("curl_easy_reset", curl.reset);
  find("curl_easy_setopt", curl.setopt);
  find("curl_easy_perform", curl.perform);
  find("curl_easy_getinfo", curl.getinfo);
  find("curl_easy_strerror", curl.strerror);
  find("curl_slist_append", curl.append);
  find("curl_slist_free_all", curl.free_list);
  if (!found || curl.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) return std::nullopt;
  return curl;
}

// libcurl brings thirty more libraries, and loading them takes longer than a small conversion. So
// it is loaded on demand, once, and never unloaded; the table does not change afterwards.
const std::optional<Curl>& GetCurl() {
  static const std::optional<Curl> curl = LoadCurl();
  return curl;
}

std::string Seconds(std::chrono::milliseconds time) {
  return absl::StrCat(std::chrono::duration<double>(time).count(), " s");
}

// libcurl's text is the only sign that it was a proxy that could not be reached.
bool NamesAnotherPort(absl::string_view error, const Url& url) {
  const char* usual = url.scheme == "https" ? "443" : "80";
  return absl::StrContains(error, " port ") &&
         !absl::StrContains(error, absl::StrCat(" port ", url.port.empty() ? usual : url.port));
}

class Transfer {
 public:
  Transfer(const Curl& curl, CURL* handle, const HttpRequest& request, const HttpOptions& options)
      : curl_(curl), handle_(handle), request_(request), options_(options) {}
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  ~Transfer() {
    curl_.reset(handle_);  // It keeps its connections, and drops its pointers to this object.
    curl_.free_list(headers_);
  }

  HttpExchange Run(const Url& url) {
    SetRequest(url);
    SetCallbacks();
    const CURLcode code = refused_ != CURLE_OK ? refused_ : curl_.perform(handle_);
    if (code != CURLE_OK && !has_enough_ && result_.error.ok()) Explain(code, url);
    result_.reply.status = static_cast<int>(Info<long>(CURLINFO_RESPONSE_CODE));
    result_.retry_after = std::chrono::seconds(Info<curl_off_t>(CURLINFO_RETRY_AFTER));
    if (const char* to = Info<const char*>(CURLINFO_REDIRECT_URL)) result_.location = to;
    return std::move(result_);
  }

 private:
  template <typename T>
  void Set(CURLoption option, T value) {
    if (refused_ == CURLE_OK) refused_ = curl_.setopt(handle_, option, value);
  }

  template <typename T>
  T Info(CURLINFO what) const {
    T value{};
    curl_.getinfo(handle_, what, &value);
    return value;
  }

  void AddHeader(const char* header) {
    curl_slist* longer = curl_.append(headers_, header);
    if (longer == nullptr) refused_ = CURLE_OUT_OF_MEMORY;
    if (longer != nullptr) headers_ = longer;
  }

  void SetRequest(const Url& url) {
    Set(CURLOPT_URL, url.ToString().c_str());
    Set(CURLOPT_NOSIGNAL, 1L);
    Set(CURLOPT_USERAGENT, "profconv");
    Set(CURLOPT_ACCEPT_ENCODING, "");
    Set(CURLOPT_TCP_KEEPALIVE, 1L);  // A CPU profile is minutes of silence.
    Set(CURLOPT_BUFFERSIZE, 256L << 10);
    Set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    Set(CURLOPT_TIMEOUT_MS, static_cast<long>(options_.timeout.count()));
    Set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(options_.connect_timeout.count()));
    if (!options_.ca_file.empty()) {
      Set(CURLOPT_CAINFO, options_.ca_file.c_str());
      // Fails only where the TLS library has no folder of certificates to forget.
      curl_.setopt(handle_, CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }
    if (!options_.certificate_file.empty()) Set(CURLOPT_SSLCERT, options_.certificate_file.c_str());
    if (!options_.key_file.empty()) Set(CURLOPT_SSLKEY, options_.key_file.c_str());
    Set(CURLOPT_KEYPASSWD, "");  // Or OpenSSL would ask at the terminal.
    for (const std::string& header : options_.headers) AddHeader(header.c_str());
    if (request_.post) {
      Set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.post->size()));
      Set(CURLOPT_POSTFIELDS, request_.post->empty() ? "" : request_.post->data());
      AddHeader("Content-Type: text/plain");  // In a form, '+' would mean a space.
      AddHeader("Expect:");                   // Small servers never answer "100 Continue".
    }
    Set(CURLOPT_HTTPHEADER, headers_);
  }

  void SetCallbacks() {
    Set(CURLOPT_ERRORBUFFER, &error_text_[0]);
    Set(CURLOPT_HEADERDATA, this);
    Set(CURLOPT_HEADERFUNCTION, &Receive<&Transfer::OnHeader>);
    Set(CURLOPT_WRITEDATA, this);
    Set(CURLOPT_WRITEFUNCTION, &Receive<&Transfer::OnBody>);
    Set(CURLOPT_XFERINFODATA, this);
    Set(CURLOPT_XFERINFOFUNCTION, &Tick);
    Set(CURLOPT_NOPROGRESS, 0L);
  }

  template <bool (Transfer::*kTake)(absl::string_view)>
  static size_t Receive(char* data, size_t /*one*/, size_t size, void* self) {
    Transfer& transfer = *static_cast<Transfer*>(self);
    transfer.last_byte_ = Clock::now();
    return (transfer.*kTake)({data, size}) ? size : 0;
  }

  static int Tick(void* self, curl_off_t total, curl_off_t received, curl_off_t, curl_off_t) {
    return static_cast<Transfer*>(self)->OnTick(received, total) ? 0 : 1;
  }

  // These give false to end the transfer.

  bool OnHeader(absl::string_view line) {
    header_bytes_ += line.size();
    if (header_bytes_ > kMaxHeaderBytes) {
      return Fail(absl::InvalidArgumentError("the reply's headers pass the limit of 256 KiB"));
    }
    if (absl::StartsWith(line, "HTTP/")) {
      result_.reply.headers.clear();  // Those of an interim reply.
    } else if (const size_t colon = line.find(':'); colon != absl::string_view::npos) {
      result_.reply.headers.emplace_back(absl::AsciiStrToLower(line.substr(0, colon)),
                                         absl::StripAsciiWhitespace(line.substr(colon + 1)));
    }
    return true;
  }

  bool OnBody(absl::string_view bytes) {
    std::string& body = result_.reply.body;
    if (Info<long>(CURLINFO_RESPONSE_CODE) / 100 != 2) {
      absl::StrAppend(&body, bytes.substr(0, kMaxErrorBody - body.size()));
      has_enough_ = body.size() == kMaxErrorBody;
      return !has_enough_;
    }
    body_bytes_ += bytes.size();
    const auto announced =
        std::max<curl_off_t>(Info<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T), 0);
    if (std::max<uint64_t>(body_bytes_, announced) > request_.max_size) {
      return Fail(absl::ResourceExhaustedError(
          absl::StrCat("the reply passes the limit of ", request_.max_size, " bytes")));
    }
    if (request_.sink == nullptr) {
      body.append(bytes.data(), bytes.size());
      return true;
    }
    result_.sink_was_written = true;
    result_.error = request_.sink->Write(bytes);
    result_.sink_failed = !result_.error.ok();
    return !result_.sink_failed;
  }

  bool OnTick(uint64_t received, uint64_t total) {
    if (request_.progress) request_.progress(received, total);
    const std::chrono::milliseconds limit = options_.stall_timeout;
    if (limit.count() == 0 || Clock::now() - last_byte_ < limit) return true;
    return Fail(absl::DeadlineExceededError(
        absl::StrCat("timed out: the server sent nothing for ", Seconds(limit))));
  }

  bool Fail(absl::Status error) {
    result_.error = std::move(error);
    return false;
  }

  void Explain(CURLcode code, const Url& url) {
    const absl::string_view text = error_text_[0] != 0 ? error_text_ : curl_.strerror(code);
    absl::StatusCode kind = absl::StatusCode::kUnavailable;
    absl::string_view remedy;
    switch (code) {
      case CURLE_OPERATION_TIMEDOUT:
        kind = absl::StatusCode::kDeadlineExceeded;
        break;
      case CURLE_URL_MALFORMAT:
        kind = absl::StatusCode::kInvalidArgument;
        break;
      case CURLE_PEER_FAILED_VERIFICATION:
      case CURLE_SSL_CACERT_BADFILE:
      case CURLE_SSL_CERTPROBLEM:
        kind = absl::StatusCode::kPermissionDenied;
        break;
      case CURLE_SSL_CONNECT_ERROR:
        // What OpenSSL makes of a reply in plain text.
        if (absl::StrContains(text, "wrong version number")) remedy = "; try http://";
        if (remedy.empty()) kind = absl::StatusCode::kPermissionDenied;
        break;
      case CURLE_COULDNT_RESOLVE_PROXY:
        remedy = kCheckProxy;
        break;
      case CURLE_COULDNT_CONNECT:
        remedy = NamesAnotherPort(text, url) ? kCheckProxy : "; is the server running?";
        break;
      case CURLE_GOT_NOTHING:
      case CURLE_HTTP2:
      case CURLE_HTTP2_STREAM:
      case CURLE_PARTIAL_FILE:
      case CURLE_RECV_ERROR:
      case CURLE_SEND_ERROR:
        // In TLS 1.3 a server refuses a client's certificate only after the handshake.
        result_.is_broken = !absl::StrContains(text, " alert ");
        if (!result_.is_broken) kind = absl::StatusCode::kPermissionDenied;
        break;
      default:
        break;
    }
    result_.error = absl::Status(kind, absl::StrCat(text, remedy));
  }

  const Curl& curl_;
  CURL* handle_;
  const HttpRequest& request_;
  const HttpOptions& options_;

  curl_slist* headers_ = nullptr;
  CURLcode refused_ = CURLE_OK;  // The first failure to set an option.
  char error_text_[CURL_ERROR_SIZE] = {};
  Clock::time_point last_byte_ = Clock::now();
  size_t header_bytes_ = 0;
  uint64_t body_bytes_ = 0;
  bool has_enough_ = false;  // Of an error's page, so we ended the transfer.
  HttpExchange result_;
};

}  // namespace

CurlHandle::~CurlHandle() {
  if (handle_ != nullptr) GetCurl()->cleanup(handle_);
}

HttpExchange CurlHandle::Perform(const Url& url, const HttpRequest& request,
                                 const HttpOptions& options) {
  const std::optional<Curl>& curl = GetCurl();
  if (curl && handle_ == nullptr) handle_ = curl->init();
  if (handle_ == nullptr) {
    return {absl::FailedPreconditionError(
        "HTTP needs libcurl.so.4, which could not be loaded; install libcurl (Debian: libcurl4)")};
  }
  return Transfer(*curl, handle_, request, options).Run(url);
}

}  // namespace profconv
