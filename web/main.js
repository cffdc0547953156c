// Downloads the game, and starts it. The game's side of the page is in src/web.

import "./sound.js";

import { WASM_BYTES, WASM_FILE } from "./build.js";
import { Page } from "./page.js";
import init, { start } from "./rearview.js";
import { Store } from "./store.js";

/** The smallest module that uses a SIMD type: it declares one function that returns a v128. */
const SIMD_MODULE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123]);

/** What this browser lacks, in words for the player, or null if it can run the game. */
function missingFeature() {
  const context = document.createElement("canvas").getContext("webgl2");
  if (!context) {
    return "Rearview needs WebGL2, which this browser does not have, or has switched off. " +
      "Switch on graphics acceleration in its settings, or try another browser.";
  }
  const drawsFloats = context.getExtension("EXT_color_buffer_float");
  context.getExtension("WEBGL_lose_context")?.loseContext();
  if (!drawsFloats) {
    return "Rearview needs floating-point pictures in WebGL2, which this device does not have.";
  }
  if (!globalThis.WebAssembly?.validate(SIMD_MODULE) || !globalThis.DecompressionStream) {
    return "This browser is too old for Rearview, which needs WebAssembly with SIMD. Update it.";
  }
  return null;
}

/** The game's module. It is stored gzipped, so it is as small on a host that compresses nothing. */
async function downloadGame(onProgress) {
  const response = await fetch(WASM_FILE);
  if (!response.ok) {
    throw new Error(`${WASM_FILE}: the server answered ${response.status}`);
  }
  let received = 0;
  const count = new TransformStream({
    transform(chunk, output) {
      received += chunk.length;
      onProgress(received / WASM_BYTES);
      output.enqueue(chunk);
    },
  });
  const unpacked = response.body.pipeThrough(count).pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
}

const page = new Page();
const missing = missingFeature();
if (missing) {
  page.showMessage(missing);
} else {
  try {
    const game = downloadGame((fraction) => page.showProgress(fraction));
    const [store] = await Promise.all([Store.open(), init({ module_or_path: game }), page.readKeyboard()]);
    globalThis.rearviewPage = page;
    globalThis.rearviewStore = store;
    start();
  } catch (error) {
    page.showFailure(String(error));
  }
}
