// WGSL states no accuracy for the root of 0. Raising a square to this moves its root by less than any slack's floor.
fn chordOf(square: f32) -> f32 {
  return sqrt(max(square, 1e-36f));
}
