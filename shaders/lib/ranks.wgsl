// For each of 4 points: its three least squared chords to centres, and the centres of the first two.

struct Ranks { first: vec4f, second: vec4f, third: vec4f, firstIndex: vec4i, secondIndex: vec4i }

// Greater than every squared chord.
const FAR: f32 = $FAR;

var<private> best = Ranks(vec4f(FAR), vec4f(FAR), vec4f(FAR), vec4i(0), vec4i(0));

fn rank(squares: vec4f, index: vec4i) {
  best.secondIndex = select(select(best.secondIndex, index, squares < best.second), best.firstIndex, squares < best.first);
  best.firstIndex = select(best.firstIndex, index, squares < best.first);
  best.third = min(best.third, max(best.second, squares));
  best.second = min(best.second, max(best.first, squares));
  best.first = min(best.first, squares);
}
