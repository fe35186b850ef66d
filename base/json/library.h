#ifndef PROFCONV_BASE_JSON_LIBRARY_H_
#define PROFCONV_BASE_JSON_LIBRARY_H_

// RapidJSON as we configure it. Only the two source files of this folder include it.

#include <exception>

namespace profconv::json {
struct FailedAssertion : std::exception {};
}  // namespace profconv::json

// Input can reach an assertion in release 1.1: a number such as 0.0000000000001e-2147483639.
#define RAPIDJSON_ASSERT(holds) ((holds) ? void() : throw ::profconv::json::FailedAssertion())
#define RAPIDJSON_NOEXCEPT_ASSERT(holds)
// So a program that has its own copy can link ours.
#define RAPIDJSON_NAMESPACE profconv_rapidjson

#include "rapidjson/error/en.h"
#include "rapidjson/reader.h"
#include "rapidjson/stringbuffer.h"
#include "rapidjson/writer.h"

namespace profconv::json {
namespace rapid = ::profconv_rapidjson;
}  // namespace profconv::json

#endif  // PROFCONV_BASE_JSON_LIBRARY_H_
