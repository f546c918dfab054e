/** Times one JavaScript peer on one job: `peer.mjs PEER TITLE`. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { jobTitled } from './jobs.ts';
import { time } from './measure.ts';
import { type Cloud, WORKLOADS } from './workloads.ts';

const { resolve } = createRequire(new URL('../peers/package.json', import.meta.url));
const load = (name: string) => import(/* @vite-ignore */ pathToFileURL(resolve(name)).href);

function rowsOf({ data, dimensions }: Cloud): number[][] {
  return Array.from({ length: data.length / dimensions }, (_, i) => [
    ...data.subarray(i * dimensions, (i + 1) * dimensions),
  ]);
}

const [peer, title] = process.argv.slice(2);
const job = jobTitled(title);
const points = WORKLOADS[job.workload](job.size);
const { init, maxIterations } = job.options(points) as { init: Cloud; maxIterations: number };
const rows = rowsOf(points);

async function prepare(): Promise<() => unknown> {
  if (peer === 'umap-js') {
    const { UMAP } = (await load('umap-js')).default;
    return () => void new UMAP().fit(rows);
  }
  if (peer === 'embedding-atlas') {
    const { createUMAP } = await load('embedding-atlas');
    return async () => {
      const map = await createUMAP(rows.length, points.dimensions, 2, points.data, { metric: 'euclidean' });
      await map.run();
      map.destroy();
    };
  }
  const centers = rowsOf(init);
  if (peer === 'ml-kmeans') {
    const { kmeans } = await load('ml-kmeans');
    return () =>
      kmeans(rows, centers.length, { initialization: centers, maxIterations, tolerance: 0 }).iterations;
  }
  // The package is built for bundlers, so its module is joined to its glue by hand.
  const glue = await load('kmeans-wasm/kmeans_wasm_bg.js');
  const bytes = readFileSync(resolve('kmeans-wasm/kmeans_wasm_bg.wasm'));
  glue.__wbg_set_wasm(
    (await WebAssembly.instantiate(bytes, { './kmeans_wasm_bg.js': glue })).instance.exports,
  );
  return () => glue.kmeans(rows, centers.length, maxIterations, 1e-300).it;
}

const { result: iterations, ...times } = await time(await prepare());
console.log(JSON.stringify({ ...times, iterations, residentBytes: process.resourceUsage().maxRSS * 1024 }));
