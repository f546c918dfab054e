import { createContext, spanningTree, treeCut } from 'forel';
import * as reference from 'forel/reference';
import { prepare } from 'forel/table';
import { onThreads } from './cluster.js';

const { points } = await prepare(new TextEncoder().encode('a\n0\n1\n8\n9\n'));
const { backend, labels } = await treeCut(points, { k: 2 });
console.log(`${backend} ${labels}; reference ${reference.treeCut(points, { k: 2 }).labels}`);
console.log(await onThreads({ createContext, spanningTree }));
