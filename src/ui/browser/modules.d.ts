// The glue that wasm-bindgen writes for each binary in src/bin.

type Start = (options: { module_or_path: WebAssembly.Module | Promise<WebAssembly.Module> }) => Promise<unknown>;

declare const pageModule: { default: Start };
declare function fetchPart(): Promise<Response>;
declare const patternsModule: Start & {
  matches(query: string): string | undefined;
  upgrade(pattern: string, dialect: string, longestName: number): string | undefined;
};
declare const keysModule: {
  initSync(options: { module: WebAssembly.Module }): void;
  answer(request: string, size: number, read: (start: number, end: number) => Uint8Array): Uint8Array<ArrayBuffer>;
};

/** The hash of each file of code, which the build fills in. */
declare const INTEGRITY: Record<string, string>;

interface Window {
  /** What `boot.js` leaves for `host.js`. */
  firstScreen: { isOpening: boolean; submitted: boolean; composed?: Promise<unknown> };
}
