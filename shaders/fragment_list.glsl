// The shading passes run over a list of visible fragments, laid out in rows. See render/fragments.h.

uniform usamplerBuffer u_fragments;
uniform int u_lastFragment;  // the rest of its row repeats it

int listIndex() { return min(int(gl_FragCoord.y) * LIST_WIDTH + int(gl_FragCoord.x), u_lastFragment); }

struct Listed {
  vec2 pixel;  // within the tile
  uint draw;
  uint face;
  uint base;
};

Listed readListed() {
  uvec4 words = texelFetch(u_fragments, listIndex());
  return Listed(vec2(int(words.x & 0xffffu), int(words.x >> 16)) * 0.25, words.y & 0x7fffffu, words.z, words.w);
}
