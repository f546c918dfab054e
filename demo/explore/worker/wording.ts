/** A table's note or error, less its closing advice about command-line flags, which the page does not have. */
export function withoutFlags(message: string): string {
  return message.replace(/; --[^;]+\.$/, '.').replace(/ \((or give|leave out) --[^()]+\)$/, '');
}
