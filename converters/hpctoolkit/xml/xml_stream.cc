#include "converters/hpctoolkit/xml/xml_stream.h"

// Expat declares its limits on entities only for those who say that it was built with DTD support.
#define XML_DTD
#include <expat.h>

#include <memory>
#include <string>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "base/text.h"

namespace profconv::hpctoolkit {
namespace {

constexpr size_t kChunkSize = size_t{1} << 18;
constexpr uint64_t kMaxBytesBetweenTags = uint64_t{16} << 20;
// Entities may make the text this many times longer, once it is past kFreeExpansion.
constexpr float kMaxExpansion = 4;
constexpr uint64_t kFreeExpansion = uint64_t{1} << 20;

// The first chunk of the coming bytes. It does not end within a character.
absl::string_view FirstChunk(absl::string_view bytes) {
  if (bytes.size() <= kChunkSize) return bytes;
  size_t size = kChunkSize;
  while (size > kChunkSize - 3 && (bytes[size] & 0xc0) == 0x80) --size;
  return bytes.substr(0, size);
}

class Stream {
 public:
  Stream(Input& input, XmlHandler& handler) : input_(input), handler_(handler) {}

  absl::Status Parse() {
    if (parser_ == nullptr) return absl::ResourceExhaustedError("no memory for an XML parser");
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), OnStart, OnEnd);
    XML_SetExternalEntityRefHandler(parser_.get(), RefuseEntity);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser_.get(), kMaxExpansion);
    XML_SetBillionLaughsAttackProtectionActivationThreshold(parser_.get(), kFreeExpansion);
    RETURN_IF_ERROR(SkipToDeclaration());
    while (true) {
      ASSIGN_OR_RETURN(const absl::string_view coming, input_.Peek(kChunkSize + 1));
      const absl::string_view chunk = FirstChunk(coming);
      // hpcprof copies paths into the file byte for byte, whatever their encoding.
      RETURN_IF_ERROR(IsValidUtf8(chunk) ? Feed(chunk) : Feed(ToValidUtf8(chunk)));
      if (chunk.empty()) return absl::OkStatus();
      input_.Consume(chunk.size());
    }
  }

 private:
  // XML allows no blank line before its declaration, but editors leave them.
  absl::Status SkipToDeclaration() {
    ASSIGN_OR_RETURN(const absl::string_view start, input_.Peek(kChunkSize));
    const absl::string_view rest = absl::StripLeadingAsciiWhitespace(start);
    input_.Consume(start.size() - rest.size());
    return absl::OkStatus();
  }

  // An empty chunk is the end.
  absl::Status Feed(absl::string_view chunk) {
    bytes_since_tag_ += chunk.size();
    if (bytes_since_tag_ > kMaxBytesBetweenTags) {
      return Fault("16 MiB pass without a whole tag; is it the right file?");
    }
    if (XML_Parse(parser_.get(), chunk.data(), static_cast<int>(chunk.size()), chunk.empty()) ==
        XML_STATUS_OK) {
      return absl::OkStatus();
    }
    if (!status_.ok()) return status_;
    const XML_Error error = XML_GetErrorCode(parser_.get());
    if (error == XML_ERROR_EXTERNAL_ENTITY_HANDLING) {
      return Fault("an external entity is not fetched; put its text in its place");
    }
    if (error == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) {
      return Fault("the entities expand too far; hpcprof writes none, so is it the right file?");
    }
    const bool cut = error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN;
    return Fault(absl::StrCat(cut ? "the file is cut short" : XML_ErrorString(error),
                              "; copy the database again, or rerun hpcprof"));
  }

  absl::Status Fault(absl::string_view problem) const {
    return BadInput(input_.name(), "line ", XML_GetCurrentLineNumber(parser_.get()), ": ", problem);
  }

  // Expat may call the handlers a few more times after it is stopped.
  static void OnStart(void* data, const char* name, const char** attributes) {
    Stream& self = *static_cast<Stream*>(data);
    if (!self.status_.ok()) return;
    self.bytes_since_tag_ = 0;
    const size_t given = XML_GetSpecifiedAttributeCount(self.parser_.get());
    const absl::Status status = self.handler_.Start(XmlElement(name, {attributes, given}));
    if (status.ok()) return;
    self.status_ = self.Fault(status.message());
    XML_StopParser(self.parser_.get(), XML_FALSE);
  }

  static void OnEnd(void* data, const char* /*name*/) {
    Stream& self = *static_cast<Stream*>(data);
    if (self.status_.ok()) self.handler_.End();
  }

  static int RefuseEntity(XML_Parser, const char*, const char*, const char*, const char*) {
    return XML_STATUS_ERROR;
  }

  Input& input_;
  XmlHandler& handler_;
  // Input has decoded UTF-16 already, so the encoding that the file declares must not count.
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate("UTF-8"),
                                                                  XML_ParserFree};
  absl::Status status_;
  uint64_t bytes_since_tag_ = 0;
};

}  // namespace

absl::string_view XmlElement::operator[](absl::string_view attribute) const {
  for (size_t i = 0; i + 1 < attributes_.size(); i += 2) {
    if (attribute == attributes_[i]) return attributes_[i + 1];
  }
  return {};
}

absl::Status ParseXml(Input& input, XmlHandler& handler) { return Stream(input, handler).Parse(); }

}  // namespace profconv::hpctoolkit
