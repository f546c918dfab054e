export { runEpoch, setLayout } from '../layout-epoch';
