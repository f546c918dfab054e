import { expose } from 'comlink';
import { record } from './record.ts';

expose(record);
