import * as forel from 'forel';
import { cluster } from './cluster.js';

cluster(forel).catch(String).then(postMessage);
