import { prepare } from 'forel/table';

/** The points in a file, or why it is refused. */
export function read(bytes) {
  return prepare(bytes, { scale: 'none' }).then(
    ({ points, columns }) => `${columns} ${points.data}`,
    ({ message }) => message,
  );
}
