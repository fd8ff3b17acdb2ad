#include "render/raster/visibility.h"

#include "base/error.h"
#include "base/stopwatch.h"

namespace limn {
namespace {

template <int supersampling>
void collect_row(Collector& collector, const uint32_t* top, int width, int y, const Layers* layers, bool background) {
  const uint32_t* bottom = top + ptrdiff_t(supersampling - 1) * width * supersampling;
  const auto ids_at = [=](ptrdiff_t x) {
    return SampleIds{top[supersampling * x], top[supersampling * x + supersampling - 1], bottom[supersampling * x],
                     bottom[supersampling * x + supersampling - 1]};
  };
  const auto is_all = [](const SampleIds& ids, uint32_t id) {
    return ((ids[0] ^ id) | (ids[1] ^ id) | (ids[2] ^ id) | (ids[3] ^ id)) == 0;
  };
  const auto has_layers = [=](int x) { return layers != nullptr && !layers->at(x, y).empty(); };
  for (int x = 0, end = 1; x < width; x = end++) {
    if (has_layers(x)) collector.add_layers(x, y, layers->at(x, y), supersampling);
    const SampleIds ids = ids_at(x);
    if (!is_all(ids, ids[0]) || (ids[0] == 0 && background)) {
      const uint32_t covered = collector.add_samples(x, y, ids);
      if (background) collector.add_background(x, y, Fragment::all_samples & ~covered);
      continue;
    }
    while (end < width && is_all(ids_at(end), ids[0]) && !has_layers(end)) ++end;
    if (ids[0] != 0) collector.add_run(x, y, end - x, ids[0]);
  }
}

}  // namespace

void Visibility::draw(Gpu& gpu, const DrawList& list, const Frustum& frustum, int supersampling) {
  const Stopwatch stopwatch("rasterise");
  expect(supersampling == 1 || supersampling == 2, "a pixel has one sample or four");
  list_ = &list;
  frustum_ = &frustum;
  supersampling_ = supersampling;
  layers_end_ = 0;
  has_layers_ = false;
  bool has_masks = false;
  for (const DrawRange& range : list.ranges()) {
    const Draw& first = list.draws()[range.first];
    const Traits& traits = first.instance->traits;
    has_layers_ |= list.pass_kind() == PassKind::Color && is_layered(list.drawables().batches()[first.batch]);
    has_masks |= (traits.cuts_mask | traits.shows_in_mask | traits.hides_in_mask) != 0;
  }
  target_.use(frustum.rect().size() * supersampling,
              {GL_R32UI, GLenum(has_masks ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F)});
  target_.clear();
  rasterise(gpu, list, frustum, {RasterOutput::Ids});
  glFinish();
}

int Visibility::collect(Gpu& gpu, int row, size_t enough, bool background, Fragments& fragments) {
  const Stopwatch stopwatch("collect");
  const ivec2 size = frustum_->rect().size();
  const int strip = std::min(gpu.profile.strip_rows, size.y);
  ids_.resize(size_t(size.x) * strip * supersampling_ * supersampling_);
  Collector collector(list_->draws(), list_->ids(), fragments);
  while (row < size.y && fragments.size() < enough) {
    if (has_layers_ && row >= layers_end_) {
      target_.bind();
      layers_end_ = layers_.gather(gpu, *list_, *frustum_, size * supersampling_, ivec2(row, size.y) * supersampling_,
                                   supersampling_) /
                    supersampling_;
    }
    const int end = std::min(row + strip, has_layers_ ? layers_end_ : size.y);
    target_.read(0, {{0, row * supersampling_}, ivec2(size.x, end) * supersampling_}, ids_.data());
    for (const uint32_t* ids = ids_.data(); row < end;
         ++row, ids += ptrdiff_t(size.x) * supersampling_ * supersampling_) {
      (supersampling_ == 2 ? collect_row<2> : collect_row<1>)(collector, ids, size.x, row,
                                                              has_layers_ && !layers_.row_is_empty(row) ? &layers_
                                                                                                        : nullptr,
                                                              background);
    }
  }
  return row;
}

}  // namespace limn
