export { restartSeeding, seedNext, setSeeding, storeTotal } from '../seed';
