/** Copies a node's text, and gives what to tell the user. */
export async function copyText(node: HTMLElement): Promise<string> {
  try {
    await navigator.clipboard.writeText(node.textContent);
    return 'Copied.';
  } catch {
    // A page served without TLS, or in a frame, may have no clipboard.
    node.hidden = false;
    getSelection()?.selectAllChildren(node);
    return 'It is selected; copy it from the keyboard or the menu.';
  }
}
