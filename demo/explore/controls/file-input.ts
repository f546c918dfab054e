/** A copy, so that a result can still be saved after the file has changed on disk. The worker reports one that cannot be read. */
function copyOf(file: File): Promise<File> {
  return file.arrayBuffer().then(
    (bytes) => new File([bytes], file.name),
    () => file,
  );
}

/** Calls `onOpen` with the files that are chosen in `input` or dropped anywhere on the page, in the order they came. */
export function onFiles(input: HTMLInputElement, onOpen: (files: File[]) => void): void {
  let earlier = Promise.resolve();
  function open(files: FileList): void {
    const copies = Promise.all(Array.from(files, copyOf));
    earlier = earlier.then(() => copies).then(onOpen);
  }

  input.addEventListener('change', () => {
    if (input.files?.length) open(input.files);
    // Otherwise choosing the same file again, after mending it, would fire no event.
    input.value = '';
  });

  const highlight = (on: boolean): void => {
    document.body.classList.toggle('dropping', on);
  };
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener('dragleave', (event) => {
    if (event.relatedTarget === null) highlight(false);
  });
  addEventListener('drop', (event) => {
    highlight(false);
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    open(event.dataTransfer.files);
  });
}
