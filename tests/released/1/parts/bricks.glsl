// Stains the bricks. The material's own maps have drawn them.
void surface(inout Surface s) {
  s.color *= 0.55 + 0.9 * stains(s.uv * 2.0).r;
}
