/** Saves `content` as a file named `name`, through an object URL and without a network request. */
export function downloadFile(
  name: string,
  content: string | Uint8Array | Blob,
  type = "application/octet-stream",
): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(
    content instanceof Blob ? content : new Blob([content as BlobPart], { type }),
  );
  link.download = name;
  link.click();
  setTimeout((): void => URL.revokeObjectURL(link.href), 60_000);
}
