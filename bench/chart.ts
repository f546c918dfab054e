import { type Row, timeOf } from './rows.ts';
import { seconds } from './words.ts';

const [WIDTH, LEFT, BAR, GAP] = [820, 330, 15, 14];

/** Seconds as bars, each job to its own linear scale. */
export function chart(rows: Row[]): string {
  const marks: string[] = [];
  let y = GAP;
  for (const { job, outcomes } of rows.filter(({ job }) => job.peers.length > 0)) {
    const bars = ['cpu', ...job.peers]
      .map((name) => ({ name, time: timeOf(outcomes[name]) }))
      .filter(({ time }) => time > 0);
    const longest = Math.max(...bars.map(({ time }) => time));
    marks.push(`<text x="10" y="${y + 11}" font-weight="600">${job.title}</text>`);
    for (const { name, time } of bars) {
      const width = Math.max(1, Math.round((time / longest) * (WIDTH - LEFT - 230)));
      marks.push(
        `<rect x="${LEFT}" y="${y + 1}" width="${width}" height="${BAR - 3}" fill="${name === 'cpu' ? '#0072b2' : '#999'}"/>`,
        `<text x="${LEFT + width + 6}" y="${y + 11}">${seconds(time)} s, ${name === 'cpu' ? 'forel' : name}</text>`,
      );
      y += BAR;
    }
    y += GAP;
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y}" font-family="sans-serif" font-size="11" fill="#222">`,
    '<title>Seconds for each job; shorter is faster</title>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...marks,
    '</svg>\n',
  ].join('\n');
}
