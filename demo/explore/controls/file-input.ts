/** Calls `open` with each file that is chosen in `input` or dropped anywhere on the page. */
export function onFile(input: HTMLInputElement, open: (file: File) => void): void {
  input.addEventListener('change', () => {
    const file = input.files?.[0];
    if (file) open(file);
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
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    open(file);
  });
}
