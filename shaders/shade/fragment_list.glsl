// The shading passes run over a list of points, which is laid out in rows.

#include "records/Fragment.glsl"

uniform usamplerBuffer u_fragments;
uniform int u_lastFragment;  // the rest of its row repeats it

int listIndex() { return min(int(gl_FragCoord.y) * LIST_WIDTH + int(gl_FragCoord.x), u_lastFragment); }

Fragment currentFragment() { return readFragment(u_fragments, listIndex()); }

// Within the tile.
vec2 pixelOf(Fragment fragment) { return vec2(int(fragment.x), int(fragment.y)) * 0.25; }

// See DeviceProfile::discards_to_compile_once.
void discardIdly() {
#ifdef IDLE_DISCARD
  if (u_lastFragment < 0) discard;
#endif
}
