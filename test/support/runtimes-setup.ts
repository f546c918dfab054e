// Before any test file starts, so that two of them cannot install at once.
export { installRuntimes as setup } from '../../tools/runtimes.ts';
