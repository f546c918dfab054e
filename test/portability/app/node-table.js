import { readFileSync } from 'node:fs';
import { read } from './read.js';

for (const file of process.argv.slice(2)) console.log(await read(readFileSync(file)));
