import { treeCut } from 'forel';
import * as reference from 'forel/reference';

const points = [[0], [1], [8], [9]];
const { backend, labels } = await treeCut(points, { k: 2 });
console.log(`${backend} ${labels}; reference ${reference.treeCut(points, { k: 2 }).labels}`);
