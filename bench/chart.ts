import { figuresOf, type Row, timeOf } from './rows.ts';
import { seconds } from './words.ts';

const [WIDTH, LEFT, BAR, GAP] = [760, 250, 15, 14];
const COLORS: Record<string, string> = { cpu: '#0072b2', webgpu: '#56b4e9' };

/** Seconds as bars, each job to its own linear scale. */
export function chart(rows: Row[]): string {
  const onHardware = figuresOf(rows[0].outcomes.webgpu)?.adapter?.software === false;
  const webgpu = `forel, WebGPU ${onHardware ? 'on a GPU' : 'in software'}`;
  const names: Record<string, string> = { cpu: 'forel, CPU', webgpu };
  const marks: string[] = [];
  let y = GAP;
  for (const { job, outcomes } of rows) {
    const bars = ['cpu', 'webgpu', ...(job.peers ?? []).map(([peer]) => peer)]
      .map((name) => ({ name, time: timeOf(outcomes[name]) }))
      .filter(({ time }) => time > 0);
    const longest = Math.max(...bars.map(({ time }) => time));
    marks.push(`<text x="10" y="${y + 11}" font-weight="600">${job.title}</text>`);
    for (const { name, time } of bars) {
      const width = Math.max(1, Math.round((time / longest) * (WIDTH - LEFT - 230)));
      marks.push(
        `<rect x="${LEFT}" y="${y + 1}" width="${width}" height="${BAR - 3}" fill="${COLORS[name] ?? '#999'}"/>`,
        `<text x="${LEFT + width + 6}" y="${y + 11}">${seconds(time)} s, ${names[name] ?? name}</text>`,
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
