// This file is also compiled as C++, for the path tracer. The terms are those of render/shade/fog.h.

float fogShare(float away, float start, float inverseDepth, float density) {
  return 1.0 - saturate(1.0 - (away - start) * inverseDepth) * exp(-away * density);
}
