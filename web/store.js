// The player's files. The game cannot wait for IndexedDB, so they are held in memory, and each change
// is copied there afterwards. Other tabs are told of it, so that none writes over another's progress.
//
// A file is stored as pieces, keyed by [path, offset], so that a recording can grow cheaply.

const DATABASE = "rearview";
const PIECES = "pieces";

function completion(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Store {
  /** By path: `{ pieces, size, modified }`. */
  #files = new Map();
  #database = null;
  #otherTabs = new BroadcastChannel(DATABASE);
  #error = null;
  #isFailing = false;

  /** If the browser blocks storage, the store starts empty and lasts as long as the page. */
  static async open() {
    const store = new Store();
    try {
      await store.#load();
    } catch (error) {
      store.#database = null;
      store.#fail(error);
    }
    store.#otherTabs.onmessage = (message) => store.#apply(message.data);
    return store;
  }

  async #load() {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(PIECES, { keyPath: ["path", "offset"] });
    this.#database = await completion(request);
    const pieces = await completion(this.#database.transaction(PIECES).objectStore(PIECES).getAll());
    pieces.forEach((piece) => this.#apply(piece));
  }

  /**
   * A piece at offset 0 replaces its file, and removes it if it has no bytes. A piece after a gap,
   * which a failed write leaves, is ignored.
   */
  #apply({ path, offset, bytes, modified }) {
    if (offset === 0) this.#files.delete(path);
    const file = this.#files.get(path) ?? { pieces: [], size: 0 };
    if (!bytes || offset !== file.size) return;
    file.pieces.push(bytes);
    this.#files.set(path, { pieces: file.pieces, size: offset + bytes.length, modified });
  }

  #change(path, offset, view) {
    // The view is of the game's memory, which it will reuse.
    const piece = { path, offset, bytes: view?.slice(), modified: Date.now() };
    this.#apply(piece);
    this.#otherTabs.postMessage(piece);
    try {
      if (this.#database) this.#save(piece);
    } catch (error) {
      this.#fail(error);
    }
  }

  /** One transaction, so a file that cannot be replaced keeps what it had. */
  #save(piece) {
    const transaction = this.#database.transaction(PIECES, "readwrite");
    const pieces = transaction.objectStore(PIECES);
    if (piece.offset === 0) pieces.delete(IDBKeyRange.bound([piece.path, 0], [piece.path, Infinity]));
    if (piece.bytes) pieces.put(piece);
    transaction.onabort = () => this.#fail(transaction.error, piece.offset > 0);
    transaction.oncomplete = () => this.#isFailing = false;
    transaction.commit();
  }

  /** A recording grows four times a second, so only the first of its failures is reported. */
  #fail(error, isAppend = false) {
    if (!(isAppend && this.#isFailing)) {
      this.#error = error?.name === "QuotaExceededError" ? "its storage is full" : "its storage is blocked";
    }
    this.#isFailing = true;
  }

  takeError() {
    const error = this.#error;
    this.#error = null;
    return error;
  }

  paths() {
    return [...this.#files.keys()];
  }

  size(path) {
    return this.#files.get(path)?.size;
  }

  modified(path) {
    return this.#files.get(path)?.modified ?? 0;
  }

  read(path) {
    const file = this.#files.get(path);
    if (!file) return undefined;
    const contents = new Uint8Array(file.size);
    let offset = 0;
    for (const piece of file.pieces) {
      contents.set(piece, offset);
      offset += piece.length;
    }
    return contents;
  }

  replace(path, contents) {
    this.#change(path, 0, contents);
  }

  append(path, bytes) {
    this.#change(path, this.size(path) ?? 0, bytes);
  }

  remove(path) {
    this.#change(path, 0, null);
  }
}
