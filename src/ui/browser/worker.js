// The key-file worker's shell. The build puts the `keys` module's glue before it.

const reader = new FileReaderSync();

/** @param {MessageEvent<WebAssembly.Module | {request: string, file: Blob}>} event */
self.onmessage = ({ data }) => {
  if (data instanceof WebAssembly.Module) {
    keysModule.initSync({ module: data });
    return;
  }
  const { request, file } = data;
  /** @type {(start: number, end: number) => Uint8Array} */
  const read = (start, end) => {
    self.postMessage({ progress: start / (file.size || 1) });
    return new Uint8Array(reader.readAsArrayBuffer(file.slice(start, end)));
  };
  try {
    const bytes = keysModule.answer(request, file.size, read);
    self.postMessage({ bytes }, { transfer: [bytes.buffer] });
  } catch (error) {
    self.postMessage({ error: String(error) });
  }
};
