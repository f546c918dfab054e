import { treeCut } from 'forel';
import * as reference from 'forel/reference';
import { prepare } from 'forel/table';

const { points } = await prepare(new TextEncoder().encode('a\n0\n1\n8\n9\n'));
const { backend, labels } = await treeCut(points, { k: 2 });
console.log(`${backend} ${labels}; reference ${reference.treeCut(points, { k: 2 }).labels}`);
