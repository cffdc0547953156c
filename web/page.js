// The page round the game's canvas. src/web/page.rs says what the game expects of each method.

import { listDroppedFiles, readFiles } from "./dropped_files.js";

/** Keys that stay the browser's own: reload, full screen and the developer's tools. */
const BROWSER_KEYS = ["F5", "F11", "F12"];

export class Page {
  #canvas = document.getElementById("game");
  #cover = document.getElementById("cover");
  #progress = document.getElementById("progress");
  #message = document.getElementById("message");
  #hasFailed = false;
  #keyboard = new Map();
  #dropped = null;
  #dropError = null;

  constructor() {
    this.#keepInputForGame();
    this.#acceptDrops();
    this.#canvas.addEventListener("webglcontextlost", () => {
      this.showFailure("The browser took the graphics device away.");
    });
    // The game pauses when its canvas loses the focus.
    matchMedia("(pointer: coarse) and (orientation: portrait)").addEventListener("change", (upright) => {
      if (upright.matches) this.#canvas.blur();
      else this.#canvas.focus();
    });
  }

  #keepInputForGame() {
    const keep = (event) => event.preventDefault();
    this.#canvas.addEventListener("contextmenu", keep);
    this.#canvas.addEventListener("wheel", keep, { passive: false });
    this.#canvas.addEventListener("pointerdown", () => this.#canvas.focus());
    this.#canvas.addEventListener("keydown", (event) => {
      const isShortcut = event.ctrlKey || event.metaKey || BROWSER_KEYS.includes(event.code);
      if (!isShortcut) keep(event);
    });
  }

  #acceptDrops() {
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      this.#open(listDroppedFiles(event.dataTransfer));
    });
  }

  async #open(listing) {
    try {
      const files = await readFiles(await listing);
      if (files.length > 0) this.#dropped = files;
    } catch (error) {
      this.#dropError = `That cannot be opened: ${error.message}`;
    }
    this.#canvas.focus();
  }

  /** Only Chromium tells the layout, and not inside another site's frame. */
  async readKeyboard() {
    this.#keyboard = (await navigator.keyboard?.getLayoutMap().catch(() => null)) ?? new Map();
  }

  showProgress(fraction) {
    this.#progress.value = fraction;
    this.#message.textContent = fraction < 1 ? `Loading… ${Math.floor(fraction * 100)}%` : "Starting…";
  }

  showMessage(text) {
    this.#cover.hidden = false;
    this.#progress.hidden = true;
    this.#message.textContent = text;
  }

  /** The first failure stays, since later ones follow from it. */
  showFailure(cause) {
    if (this.#hasFailed) return;
    this.#hasFailed = true;
    console.error(cause);
    this.showMessage(`The game has stopped. Reload the page to try again.\n\n${cause}`);
  }

  showGame() {
    this.#cover.hidden = !this.#hasFailed;
    this.#canvas.focus();
  }

  setTitle(title) {
    document.title = title;
    // Otherwise it pops up under the mouse.
    this.#canvas.removeAttribute("title");
  }

  queryParameter(name) {
    return new URLSearchParams(location.search).get(name);
  }

  setLink(name, value) {
    const address = new URL(location.href);
    address.search = name ? new URLSearchParams({ [name]: value }) : "";
    try {
      history.replaceState(null, "", address);
    } catch {
      // A sandboxed frame may not change its address, and nobody can see it there.
    }
  }

  isTouchScreen() {
    return matchMedia("(pointer: coarse)").matches;
  }

  typedBy(code) {
    return this.#keyboard.get(code);
  }

  takeDroppedFiles() {
    const files = this.#dropped;
    this.#dropped = null;
    return files;
  }

  takeDropError() {
    const error = this.#dropError;
    this.#dropError = null;
    return error;
  }

  chooseFiles() {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.addEventListener("change", () => {
      this.#open([...input.files].map((file) => ({ path: file.name, file })));
    });
    input.click();
  }

  download(name, contents) {
    const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  toggleFullScreen() {
    const change = document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen?.();
    change?.catch(console.warn);
  }

  rumble(name, strongMagnitude, weakMagnitude, duration) {
    const motors = navigator.getGamepads().find((pad) => pad?.id === name)?.vibrationActuator;
    motors?.playEffect("dual-rumble", { strongMagnitude, weakMagnitude, duration }).catch(() => {});
  }
}
