// Conversion of the API's files, samples and read options.

import { parseReadOptions, type ReadOptions, type SampleHandle } from "../pkg/pfalab.js";
import { createTypeError, getTypeTag, listDefinedEntries } from "./validation.js";

/** The content of a file, as text or as bytes. */
export type FileContent = string | Uint8Array | DataView | ArrayBufferLike;

/** The content of a file in any sample format, or an array of strings, each given as text or as an array of symbols. */
export type SampleInput = FileContent | readonly (string | readonly (string | number)[])[];

/** The limit of the core. It is also checked here, because copying a larger file could exhaust the memory. */
const MAX_FILE_BYTES = 256 * 2 ** 20;

function checkFileSize(name: string, byteCount: number): void {
  if (byteCount > MAX_FILE_BYTES) {
    const message = `${name} has ${byteCount} bytes, which is over the limit of ${MAX_FILE_BYTES}`;
    throw Object.assign(new RangeError(message), { code: "limit" });
  }
}

export function isBlob(value: unknown): value is Blob {
  return ["Blob", "File"].includes(getTypeTag(value));
}

/** Reads `input` if it is a `Blob`. Any other value is returned unchanged. */
export async function readBlob<T>(name: string, input: T | Blob): Promise<T | ArrayBuffer> {
  if (!isBlob(input)) return input;
  checkFileSize(name, input.size);
  return input.arrayBuffer();
}

/** Returns the bytes of `content`, without copying them. Text is encoded as UTF-8. */
export function toBytes(name: string, content: unknown, otherTypes: string = ""): Uint8Array {
  let bytes: Uint8Array;
  if (typeof content === "string") {
    bytes = new TextEncoder().encode(content);
  } else if (["ArrayBuffer", "SharedArrayBuffer"].includes(getTypeTag(content))) {
    bytes = new Uint8Array(content as ArrayBufferLike);
  } else if (ArrayBuffer.isView(content) && ["Uint8Array", "DataView"].includes(getTypeTag(content))) {
    bytes = new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  } else {
    throw createTypeError(name, `${otherTypes}a string, a Uint8Array, an ArrayBuffer or a Blob`, content);
  }
  checkFileSize(name, bytes.length);
  return bytes;
}

/** Validates read options against the core's own definition of them. */
export function validateReadOptions(name: string, value: unknown): ReadOptions {
  // `JSON.stringify` would turn these values into `null` or `{}`, which mean the default.
  const rejectLossyValue = (key: string, item: unknown): unknown => {
    const isJson =
      ["Object", "Array", "String", "Boolean", "Null", "Undefined"].includes(getTypeTag(item)) ||
      Number.isFinite(item);
    if (isJson) return item;
    throw createTypeError(
      `${key} in ${name}`,
      "a string, a finite number, a boolean, an array or an object",
      item,
    );
  };
  const json = JSON.stringify(Object.fromEntries(listDefinedEntries(name, value)), rejectLossyValue);
  try {
    return parseReadOptions(json);
  } catch (error) {
    throw new TypeError((error as Error).message);
  }
}

/** Parses `sample` with `readSample`. An array is passed to it in the JSON sample format. */
export function parseSampleInput(
  readSample: (bytes: Uint8Array, options: ReadOptions) => SampleHandle,
  sample: SampleInput,
  options: ReadOptions = {},
): SampleHandle {
  // Text is passed as UTF-8, even if the model's training sample had another encoding.
  const textOptions: ReadOptions = { ...options, encoding: "utf-8" };
  if (!Array.isArray(sample)) {
    return readSample(
      toBytes("sample", sample, "an array of strings, "),
      typeof sample === "string" ? textOptions : options,
    );
  }
  return readSample(toBytes("sample", JSON.stringify({ strings: sample })), {
    ...textOptions,
    format: "json",
  });
}
