#include "gl/objects.h"

#include <array>
#include <cstring>

#include "base/error.h"

namespace limn::gl {
namespace {

struct Transfer {
  GLenum layout;
  GLenum type;
};

Transfer transfer_of(GLenum format) {
  switch (format) {
    case GL_R32UI: return {GL_RED_INTEGER, GL_UNSIGNED_INT};
    case GL_RGBA32UI: return {GL_RGBA_INTEGER, GL_UNSIGNED_INT};
    case GL_RGB9_E5: return {GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV};
    case GL_RGBA16F:
    case GL_RGBA32F: return {GL_RGBA, GL_FLOAT};
    default: return {GL_RGBA, GL_UNSIGNED_BYTE};
  }
}

bool is_depth(GLenum format) { return format == GL_DEPTH_COMPONENT32F || format == GL_DEPTH32F_STENCIL8; }

/// Objects are set up on a unit that no program reads, so that doing so never disturbs a binding.
void bind_for_setup(GLenum target, GLuint texture) {
  constexpr GLenum spare_unit = 95;  // ES 3.2 has at least 96
  glActiveTexture(GL_TEXTURE0 + spare_unit);
  glBindTexture(target, texture);
}

}  // namespace

void check(const char* doing) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  while (glGetError() != GL_NO_ERROR && error != GL_CONTEXT_LOST) {
  }
  if (error == GL_OUT_OF_MEMORY) fail(Status::Device, "the device ran out of memory while {}", doing);
  if (error == GL_CONTEXT_LOST) fail(Status::Device, "the device was lost while {}", doing);
  fail(Status::Bug, "{}", bug_message(fmt::format("the device reported error {:#x} while {}", error, doing)));
}

int integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

Name::Name(Kind kind) : kind_(kind) {
  switch (kind) {
    case Kind::Buffer: glGenBuffers(1, &name_); break;
    case Kind::Texture: glGenTextures(1, &name_); break;
    case Kind::Sampler: glGenSamplers(1, &name_); break;
    case Kind::Framebuffer: glGenFramebuffers(1, &name_); break;
  }
}

Name::~Name() {
  if (name_ == 0) return;
  switch (kind_) {
    case Kind::Buffer: glDeleteBuffers(1, &name_); break;
    case Kind::Texture: glDeleteTextures(1, &name_); break;
    case Kind::Sampler: glDeleteSamplers(1, &name_); break;
    case Kind::Framebuffer: glDeleteFramebuffers(1, &name_); break;
  }
}

Texture::Texture(GLenum format, ivec2 size, int levels) : name_(Kind::Texture), format_(format), size_(size) {
  bind_for_setup(GL_TEXTURE_2D, name());
  glTexStorage2D(GL_TEXTURE_2D, levels, format, size.x, size.y);
  check("making a texture");
  const bool filters = format != GL_R32UI && format != GL_RGBA32UI && format != GL_RGBA32F && !is_depth(format);
  const GLint smooth_minify = levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR;
  set(GL_TEXTURE_MIN_FILTER, filters ? smooth_minify : GL_NEAREST);
  set(GL_TEXTURE_MAG_FILTER, filters ? GL_LINEAR : GL_NEAREST);
  set(GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  set(GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void Texture::upload(const void* pixels, const Rect& rect, int level) const {
  const Transfer transfer = transfer_of(format_);
  bind_for_setup(GL_TEXTURE_2D, name());
  glTexSubImage2D(GL_TEXTURE_2D, level, rect.low.x, rect.low.y, rect.size().x, rect.size().y, transfer.layout,
                  transfer.type, pixels);
}

void Texture::set(GLenum parameter, GLint value) const {
  bind_for_setup(GL_TEXTURE_2D, name());
  glTexParameteri(GL_TEXTURE_2D, parameter, value);
}

void BufferTexture::assign(const void* data, size_t bytes) {
  constexpr size_t least = 64;  // a buffer texture needs some storage
  bytes_ = std::max(bytes, least);
  glBindBuffer(GL_TEXTURE_BUFFER, buffer());
  glBufferData(GL_TEXTURE_BUFFER, GLsizeiptr(bytes_), bytes < least ? nullptr : data, GL_DYNAMIC_DRAW);
  if (bytes < least && data != nullptr) update(0, data, bytes);
  bind_for_setup(GL_TEXTURE_BUFFER, texture());
  glTexBuffer(GL_TEXTURE_BUFFER, format_, buffer());
  check("making a buffer");
}

void BufferTexture::update(size_t offset, const void* data, size_t bytes) const {
  expect(offset + bytes <= bytes_, "an update lies within its buffer");
  glBindBuffer(GL_TEXTURE_BUFFER, buffer());
  glBufferSubData(GL_TEXTURE_BUFFER, GLintptr(offset), GLsizeiptr(bytes), data);
}

void BufferTexture::read(void* data, size_t bytes) const {
  if (bytes == 0) return;
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glBindBuffer(GL_TEXTURE_BUFFER, buffer());
  const void* mapped = glMapBufferRange(GL_TEXTURE_BUFFER, 0, GLsizeiptr(bytes), GL_MAP_READ_BIT);
  if (mapped == nullptr) fail(Status::Device, "the device cannot map a buffer of {} bytes", bytes);
  std::memcpy(data, mapped, bytes);
  glUnmapBuffer(GL_TEXTURE_BUFFER);
}

void Target::use(ivec2 size, const std::vector<GLenum>& formats) {
  ivec2 allocated = size_;
  if (glm::any(glm::greaterThan(size, size_))) {
    // Steps of 128 spare a turntable from making it again for each frame that is a little larger.
    const ivec2 wanted = glm::mix(size, (size + 127) / 128 * 128, glm::greaterThan(size, ivec2(128)));
    const auto area = [](ivec2 extent) { return int64_t(extent.x) * extent.y; };
    allocated = glm::max(size_, wanted);
    if (area(allocated) > 2 * std::max(area(wanted), area(size_))) allocated = wanted;
  }
  use_exactly(allocated, formats);
  set_viewport({ivec2(0), size});
}

void Target::use_exactly(ivec2 size, const std::vector<GLenum>& formats) {
  if (formats != formats_ || size != size_) {
    textures_.clear();
    formats_.clear();
    size_ = size;
    framebuffer_ = Name(Kind::Framebuffer);
    bind();
    std::vector<GLenum> colors;
    for (const GLenum format : formats) {
      GLenum attachment = format == GL_DEPTH32F_STENCIL8 ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
      if (!is_depth(format)) attachment = colors.emplace_back(GL_COLOR_ATTACHMENT0 + colors.size());
      glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, textures_.emplace_back(format, size_).name(),
                             0);
    }
    glDrawBuffers(GLsizei(colors.size()), colors.data());
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
      fail(Status::Device, "the device cannot make a framebuffer of {}x{}", size_.x, size_.y);
    }
    formats_ = formats;
  }
  bind();
  set_viewport({ivec2(0), size});
}

void Target::bind() const { glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.get()); }

void Target::clear() const {
  const std::array<GLuint, 4> zeros{};
  glDisable(GL_SCISSOR_TEST);  // with it, Mesa clears by drawing, at several times the cost
  if (formats_[0] == GL_R32UI) glClearBufferuiv(GL_COLOR, 0, zeros.data());
  glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  glEnable(GL_SCISSOR_TEST);
}

void Target::read(size_t index, const Rect& rect, void* pixels) const {
  expect(rect.clipped({ivec2(0), size_}) == rect, "a read lies within its target");
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.get());
  glReadBuffer(GL_COLOR_ATTACHMENT0 + index);
  const Transfer transfer = transfer_of(formats_[index]);
  const ivec2 size = rect.size();
  if (transfer.layout == GL_RED_INTEGER && integer(GL_IMPLEMENTATION_COLOR_READ_FORMAT) != GL_RED_INTEGER) {
    // ES guarantees only four channels; one is the driver's choice.
    std::vector<uvec4> wide(rect.area());
    glReadPixels(rect.low.x, rect.low.y, size.x, size.y, GL_RGBA_INTEGER, transfer.type, wide.data());
    std::ranges::transform(wide, static_cast<uint32_t*>(pixels), [](const uvec4& texel) { return texel.x; });
  } else {
    glReadPixels(rect.low.x, rect.low.y, size.x, size.y, transfer.layout, transfer.type, pixels);
  }
  check("drawing");
}

void set_viewport(const Rect& rect) {
  glViewport(rect.low.x, rect.low.y, rect.size().x, rect.size().y);
  glScissor(rect.low.x, rect.low.y, rect.size().x, rect.size().y);
}

void set_enabled(GLenum capability, bool enabled) { (enabled ? glEnable : glDisable)(capability); }

}  // namespace limn::gl
