#pragma once

#include "output/ffmpeg.h"
#include "output/outputs.h"

namespace limn {

struct VideoSettings {
  Format format = Format::Mp4;
  ivec2 size{0};
  double fps = 24;
  int quality = 90;
};

/// A frame as the format wants it: over white if it has no alpha, and for H.264 with even sides. The workers do this.
ByteImage video_frame(ByteImage image, Format format);

/// Streams frames into a video file, which appears only when it is whole.
class Video {
 public:
  Video(AtomicFile& file, const VideoSettings& settings);

  /// The pixels of a `video_frame`.
  void add(ByteView pixels);
  void finish();

 private:
  AtomicFile& file_;
  VideoSettings settings_;
  std::unique_ptr<AtomicFile> spool_;  // a GIF's frames, until its palette is known
  std::unique_ptr<Ffmpeg> ffmpeg_;
};

}  // namespace limn
