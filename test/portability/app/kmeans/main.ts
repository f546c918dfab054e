import { type Kmeans, kmeans } from 'forel';

const result: Promise<Kmeans> = kmeans([[0], [1], [8], [9]], { k: 2 });
Object.assign(globalThis, { outcome: result.then(({ centers }) => centers.join()) });
