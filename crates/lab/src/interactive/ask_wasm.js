// Asks the WebAssembly that is packed into the page, in a worker so that the controls stay alive.
"use strict";

/** The file has the default's figures, but asking for them gets the code compiled before the first step. */
const IS_ANSWERED = false;
const NO_ANSWER = "The lab could not run, so the figures below are out of date. It needs a browser with WebAssembly.";
/** Work that is out of date is dropped once it has taken this many milliseconds. */
const PATIENCE = 400;

function inWorker() {
  let lab;
  onmessage = ({ data: { module, query } }) => {
    lab ??= new WebAssembly.Instance(module).exports;
    const bytes = new TextEncoder().encode(query);
    const at = lab.make_room(bytes.length);
    new Uint8Array(lab.memory.buffer, at).set(bytes);
    const length = lab.answer();
    const start = lab.make_room(length);
    postMessage(new TextDecoder().decode(new Uint8Array(lab.memory.buffer, start, length)));
  };
}

const compiled = (async () => {
  const packed = await fetch("data:;base64," + document.getElementById("wasm").textContent);
  return WebAssembly.compile(await new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
})();
const source = URL.createObjectURL(new Blob([`(${inWorker})()`], { type: "text/javascript" }));
let worker = null;
let started = 0;

async function ask(address) {
  const module = await compiled;
  [worker, started] = [worker ?? new Worker(source), performance.now()];
  try {
    return await new Promise((resolve, reject) => {
      [worker.onmessage, worker.onerror] = [({ data }) => resolve(data), reject];
      worker.postMessage({ module, query: address.slice(1) });
    });
  } catch (error) {
    worker.terminate();
    worker = null;
    throw error;
  }
}

function hurry() {
  const own = started;
  setTimeout(() => isAsking && started === own && worker?.onerror(), own + PATIENCE - performance.now());
}

