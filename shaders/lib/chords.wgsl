// The square root. WGSL states no accuracy for sqrt(0), so the square is raised to 1e-36, which changes the root by
// less than the least error bound.
fn chordOf(square: f32) -> f32 {
  return sqrt(max(square, 1e-36f));
}
