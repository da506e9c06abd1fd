// Decides whether a sample is stored as editable text or as a blob.

/** Above this size, typing and layout in a text area become slow. */
export const MAX_EDITABLE_BYTES = 60_000;

/** Maps an opened gzip file to its content. The compressed file is stored, and the content is parsed. */
export const decompressedBlobs = new WeakMap<Blob, Blob>();

/** Encodes `text` as UTF-8 with a byte-order mark, which overrides the encoding that a model has stored. */
export function encodeText(text: string): Blob {
  return new Blob(["\uFEFF", text]);
}

/** Returns `text`, or a blob if `text` is too long for the editor. */
export function createTextContent(text: string): string | Blob {
  return text.length > MAX_EDITABLE_BYTES ? encodeText(text) : text;
}

/** Returns the file's text if it is small and is valid UTF-8 without NUL characters, and otherwise a blob. */
export async function readFileContent(file: Blob): Promise<string | Blob> {
  // Copy the bytes, because the file on disk may be modified or deleted later.
  const copy = await new Response(file.stream()).blob();
  if (copy.size > MAX_EDITABLE_BYTES) return copy;
  const text = await copy.text();
  return text.includes("\uFFFD") || text.includes("\0") ? copy : text;
}
