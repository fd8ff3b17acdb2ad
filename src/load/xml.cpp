#include "load/xml.h"

#include <expat.h>

#include <memory>

#include "base/error.h"

namespace limn {
namespace {

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

struct Parsing {
  XML_Parser parser;
  const std::function<void(const XmlTag&)>& start;
  const std::function<void(std::string_view)>& end;
  std::exception_ptr failure = nullptr;

  /// Exceptions must not pass through Expat.
  template <class Work>
  static void guarded(void* data, const Work& work) {
    auto& self = *static_cast<Parsing*>(data);
    try {
      if (!self.failure) work(self);
    } catch (...) {
      self.failure = std::current_exception();
      XML_StopParser(self.parser, XML_FALSE);
    }
  }
};

}  // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (local_name(pair[0]) == attribute) return pair[1];
  }
  return {};
}

void read_xml(ByteView text, const std::function<void(const XmlTag&)>& start,
              const std::function<void(std::string_view)>& end, const char* encoding) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(encoding), XML_ParserFree);
  Parsing parsing{.parser = parser.get(), .start = start, .end = end};
  XML_SetUserData(parser.get(), &parsing);
  XML_SetStartElementHandler(parser.get(), [](void* data, const char* name, const char** attributes) {
    Parsing::guarded(data, [&](Parsing& self) { self.start({local_name(name), attributes}); });
  });
  if (end)
    XML_SetEndElementHandler(parser.get(), [](void* data, const char* name) {
      Parsing::guarded(data, [&](Parsing& self) { self.end(local_name(name)); });
    });
  bool is_whole = true;
  do {
    const ByteView part = text.first(std::min<size_t>(text.size(), 1 << 20));
    text = text.subspan(part.size());
    is_whole = XML_Parse(parser.get(), as_text(part).data(), int(part.size()), int(text.empty())) == XML_STATUS_OK;
  } while (is_whole && !text.empty());
  if (is_whole) return;
  within(fmt::format("line {}", XML_GetCurrentLineNumber(parser.get())), [&] {
    if (parsing.failure) std::rethrow_exception(parsing.failure);
    bad_input("not valid XML: {}", XML_ErrorString(XML_GetErrorCode(parser.get())));
  });
}

}  // namespace limn
