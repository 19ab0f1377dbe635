import { asMoteError, MoteError } from "./error.js";

/** A pack's address, or the pack itself. */
export type PackSource = string | URL | Blob | ArrayBuffer | ArrayBufferView;

/** A pack ends with the checksum and the length of its content. */
const TRAILER_BYTES = 8;
const WATCH_INTERVAL_MS = 250;

export function isAddress(source: PackSource): source is string | URL {
  return typeof source === "string" || source instanceof URL;
}

/** What to call a pack in a message. */
export function nameOf(source: PackSource): string {
  if (source instanceof File) return source.name;
  return isAddress(source) && !/^(blob|data):/.test(String(source)) ? String(source) : "The pack";
}

export async function readPack(source: PackSource, request?: RequestInit): Promise<Uint8Array> {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  try {
    if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
    const response = await fetch(source, request);
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    throw asMoteError(cause, "fetch", `${nameOf(source)} could not be fetched: `);
  }
}

/**
 * Calls `changed` with each new version of the pack at `address`, until `signal` aborts.
 *
 * It asks for the pack's last bytes, since HTTP's dates cannot tell two saves in one second apart.
 */
export async function watchPack(
  address: string | URL,
  current: Uint8Array | undefined,
  signal: AbortSignal,
  changed: (bytes: Uint8Array) => Promise<void>,
): Promise<void> {
  const trailer = (bytes?: Uint8Array) => bytes?.subarray(-TRAILER_BYTES).join();
  const request: RequestInit = { cache: "no-store", signal };
  let seen = trailer(current);
  while (!signal.aborted) {
    await new Promise((resolve) => setTimeout(resolve, WATCH_INTERVAL_MS));
    try {
      const end = await readPack(address, { ...request, headers: { Range: `bytes=-${TRAILER_BYTES}` } });
      if (trailer(end) === seen) continue;
      // A server that ignores ranges has sent the whole pack.
      const bytes = end.length > TRAILER_BYTES ? end : await readPack(address, request);
      seen = trailer(bytes);
      await changed(bytes);
    } catch (error) {
      // A development server comes and goes.
      if (!(error instanceof MoteError && error.code === "fetch")) throw error;
    }
  }
}
