// Writes samples/rings.csv: node tools/make-sample.mjs > samples/rings.csv
// A disc inside two rings. They share a centre, so no method based on centres can tell them apart.

const SHAPES = [
  { name: 'disc', radius: 0.6, width: 1.2, count: 100 },
  { name: 'inner ring', radius: 3, width: 0.7, count: 200 },
  { name: 'outer ring', radius: 5.5, width: 0.7, count: 300 },
];

let state = 1979;

/** Park and Miller's generator, so that the file can be made again. */
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

const rows = SHAPES.flatMap(({ name, radius, width, count }) =>
  Array.from({ length: count }, (_, i) => {
    const angle = (2 * Math.PI * (i + random())) / count;
    const reach = radius + width * (random() - 0.5);
    const [x, y] = [Math.cos(angle), Math.sin(angle)].map((part) => (reach * part).toFixed(4));
    return { place: random(), text: `${x},${y},${name}` };
  }),
).sort((a, b) => a.place - b.place);

console.log(['id,x,y,shape', ...rows.map(({ text }, i) => `${i + 1},${text}`)].join('\n'));
