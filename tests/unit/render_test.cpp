#include "properties.h"
#include "render/film/compositor.h"
#include "render/raster/collector.h"

namespace limn {
namespace {

/// Instances of a strip of quads, each of two faces that share vertices only with their neighbours.
struct Strips {
  explicit Strips(const std::vector<Material>& looks) : materials(looks) {
    for (uint32_t i = 0; i < 8; ++i) {
      mesh.positions.emplace_back(i / 2, i % 2, 0);
      mesh.normals.emplace_back(0, 0, 1);
      if (i >= 2) mesh.faces.emplace_back(i - 2, i - 1, i);
    }
    for (const Material& material : materials) {
      Instance& instance = instances.emplace_back();
      instance.mesh = &mesh;
      instance.material = &material;
    }
    for (uint32_t i = 0; i < instances.size(); ++i)
      draws.push_back({.instance = &instances[i], .first_id = 1 + faces * i, .first_face = 100, .batch = i});
    ids = FaceIds(draws);
  }

  static constexpr uint32_t faces = 6;
  Mesh mesh;
  std::vector<Material> materials;
  std::vector<Instance> instances;
  std::vector<Draw> draws;
  FaceIds ids;
};

Fragments collected(const Strips& strips, const SampleIds& ids) {
  Fragments fragments;
  Collector(strips.draws, strips.ids, fragments).add_samples(3, 5, ids);
  return fragments;
}

TEST(Collecting, ShadesNeighbouringFacesOnceAndOthersApart) {
  const Strips strips(std::vector<Material>(2));
  const Fragments joined = collected(strips, {1, 2, 2, 3});
  ASSERT_EQ(joined.size(), 1U);
  EXPECT_EQ(joined[0].samples, Fragment::all_samples);
  EXPECT_EQ(std::pair(joined[0].x, joined[0].y), (std::pair<uint16_t, uint16_t>(14, 22)));  // the pixel's centre

  const Fragments apart = collected(strips, {1, 6, 7, 0});
  ASSERT_EQ(apart.size(), 3U);
  EXPECT_EQ(std::pair(apart[0].x, apart[0].y), (std::pair<uint16_t, uint16_t>(13, 21)));  // its top left sample
  EXPECT_EQ(std::pair(apart[1].draw, apart[1].face), std::pair(0U, 105U));
  EXPECT_EQ(std::pair(apart[2].draw, apart[2].face), std::pair(1U, 100U));
}

TEST(Collecting, KeepsFlatShadedFacesApart) {
  Material flat;
  flat.shading = Shading::Flat;
  EXPECT_EQ(collected(Strips({flat}), {1, 2, 2, 1}).size(), 2U);
}

TEST(Collecting, GivesEachSampleToOneFragmentOfItsOwnDraw) {
  const Strips strips(std::vector<Material>(40));
  holds([&] {
    SampleIds ids{};
    for (uint32_t& id : ids) id = any_int(0, 40 * Strips::faces);
    const Fragments fragments = collected(strips, ids);
    for (int sample = 0; sample < 4; ++sample) {
      std::vector<uint32_t> owners;
      for (const Fragment& fragment : fragments) {
        if ((fragment.samples >> sample & 1) != 0) owners.push_back(fragment.draw);
      }
      RC_ASSERT(owners == std::vector<uint32_t>(ids[sample] == 0 ? 0 : 1, (ids[sample] - 1) / Strips::faces));
    }
  });
}

TEST(Collecting, KeepsTheOrderOfLayersWhereTheyCross) {
  const Strips strips(std::vector<Material>(2));
  const auto at = [](uint16_t x, uint32_t id) { return LayerSample{.x = x, .y = 0, .depth = 0, .id = id}; };
  Fragments fragments;
  Collector(strips.draws, strips.ids, fragments)
      .add_layers(0, 0, std::array{at(0, 1), at(0, 7), at(1, 7), at(1, 1)}, 2);
  std::vector<std::pair<uint32_t, int>> order;
  for (const Fragment& fragment : fragments) order.emplace_back(fragment.draw, fragment.samples);
  EXPECT_EQ(order, (std::vector<std::pair<uint32_t, int>>{{0, 1}, {1, 2}, {1, 1}, {0, 2}}));
}

struct Coloured {
  AlphaMode mode;
  vec4 color;
  uint8_t samples = Fragment::all_samples;
};

/// One pixel of lit surfaces, from front to back.
FilmSample resolved(const std::vector<Coloured>& surfaces, bool tone_maps = false) {
  std::vector<Material> materials(surfaces.size());
  Compositor compositor;
  for (uint32_t i = 0; i < surfaces.size(); ++i) {
    materials[i].alpha_mode = surfaces[i].mode;
    compositor.fragments.push_back(
        {.draw = i, .samples = surfaces[i].samples, .is_layer = uint8_t(materials[i].blends())});
    compositor.results[0].push_back(surfaces[i].color);
  }
  const Strips strips(materials);
  Scene scene;
  scene.output.tonemap = ToneMap::None;
  compositor.describe(scene, Drawables(strips.instances, {}, {}, nullptr), strips.draws);
  const Film film(scene);
  FilmSample result;
  compositor.resolve(tone_maps ? &film : nullptr, [&](int, int, const FilmSample& sample) { result = sample; });
  return result;
}

TEST(Resolving, AveragesByCoverage) {
  const FilmSample pixel =
      resolved({{AlphaMode::Opaque, {1, 0, 0, 1}, 0b0001}, {AlphaMode::Opaque, {0, 1, 0, 1}, 0b0110}});
  EXPECT_EQ(pixel.lit, vec3(0.25, 0.5, 0));
  EXPECT_EQ(pixel.transmittance, vec3(0.25));
}

TEST(Resolving, ToneMapsBeforeItAverages) {
  EXPECT_EQ(resolved({{AlphaMode::Opaque, vec4(100), 0b0001}}, true).unlit, vec3(0.25));
}

TEST(Resolving, AddsAndMultiplies) {
  const Coloured wall{AlphaMode::Opaque, {0.5, 0.5, 0.5, 1}};
  EXPECT_EQ(resolved({{AlphaMode::Add, {1, 0, 0, 0.5}}, wall}).lit, vec3(1, 0.5, 0.5));
  EXPECT_EQ(resolved({{AlphaMode::Multiply, {1, 0.5, 0, 1}}, wall}).lit, vec3(0.5, 0.25, 0));
}

TEST(Resolving, BlendsAsTheOverOperatorDoesFromTheBack) {
  holds([] {
    std::vector<Coloured> layers(any_int(1, 6));
    for (Coloured& layer : layers)
      layer = {AlphaMode::Blend, vec4(vec3(any_real(0, 1)), any_real(0, 1)), uint8_t(any_int(1, 15))};
    double mean = 0;
    for (int sample = 0; sample < 4; ++sample) {
      double grey = 0;
      for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
        if ((layer->samples >> sample & 1) != 0) grey = std::lerp(grey, double(layer->color.r), double(layer->color.a));
      }
      mean += grey / 4;
    }
    RC_ASSERT(std::abs(resolved(layers).lit.r - mean) < 1e-5);
  });
}

}  // namespace
}  // namespace limn
