#pragma once

#include <glad/gles2.h>

#include <span>
#include <utility>
#include <vector>

#include "base/maths.h"

namespace limn::gl {

/// Fails with the device's exit status if GL has recorded an error, such as a lack of memory or a lost context.
void check(const char* doing);

int integer(GLenum name);

enum class Kind { Buffer, Texture, Sampler, Framebuffer };

/// Owns one GL object.
class Name {
 public:
  Name() = default;
  explicit Name(Kind kind);
  Name(Name&& other) noexcept : kind_(other.kind_), name_(std::exchange(other.name_, 0)) {}
  Name& operator=(Name&& other) noexcept {
    std::swap(kind_, other.kind_);
    std::swap(name_, other.name_);
    return *this;
  }
  ~Name();

  [[nodiscard]] GLuint get() const { return name_; }

 private:
  Kind kind_ = Kind::Buffer;
  GLuint name_ = 0;
};

/// A 2D texture of fixed size. It filters linearly if its format can, and clamps.
class Texture {
 public:
  Texture() = default;
  Texture(GLenum format, ivec2 size, int levels = 1);

  void upload(const void* pixels, int level = 0) const {
    upload(pixels, {ivec2(0), glm::max(size_ >> level, 1)}, level);
  }
  void upload(const void* pixels, const Rect& rect, int level = 0) const;
  void set(GLenum parameter, GLint value) const;
  [[nodiscard]] GLuint name() const { return name_.get(); }
  [[nodiscard]] GLenum format() const { return format_; }
  [[nodiscard]] ivec2 size() const { return size_; }

 private:
  Name name_;
  GLenum format_ = 0;
  ivec2 size_{0};
};

/// A buffer that shaders read as a texture: on llvmpipe that is several times faster than a storage block.
class BufferTexture {
 public:
  explicit BufferTexture(GLenum format) : format_(format) {}

  /// Discards the contents. `data` may be null.
  void assign(const void* data, size_t bytes);
  template <class Row>
  void assign(const std::vector<Row>& rows) {
    assign(rows.data(), rows.size() * sizeof(Row));
  }
  void update(size_t offset, const void* data, size_t bytes) const;
  /// Copies out what a shader wrote.
  void read(void* data, size_t bytes) const;
  [[nodiscard]] GLuint buffer() const { return buffer_.get(); }
  [[nodiscard]] GLuint texture() const { return texture_.get(); }
  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  GLenum format_;
  Name buffer_{Kind::Buffer};
  Name texture_{Kind::Texture};
  size_t bytes_ = 0;
};

/// A framebuffer object with its textures: colour formats in order, then at most one depth format.
class Target {
 public:
  /// Binds it, with the viewport and scissor on `size`. It is made anew only if it is too small or the formats differ.
  void use(ivec2 size, const std::vector<GLenum>& formats);
  void use_exactly(ivec2 size, const std::vector<GLenum>& formats);
  void bind() const;
  /// Zeroes its ids, depth and stencil. It must be bound.
  void clear() const;
  [[nodiscard]] const Texture& texture(size_t index) const { return textures_[index]; }
  /// Reads a colour attachment in its own format. Leaves this target bound for reading.
  void read(size_t index, const Rect& rect, void* pixels) const;

 private:
  Name framebuffer_;
  std::vector<GLenum> formats_;
  std::vector<Texture> textures_;
  ivec2 size_{0};
};

void set_viewport(const Rect& rect);
void set_enabled(GLenum capability, bool enabled);

}  // namespace limn::gl
