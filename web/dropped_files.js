// Reads the files and folders that are dropped on the page.

const MAX_FILES = 2000;
/** The size of the largest recording that the game reads. */
const MAX_MEGABYTES = 256;

/** Every dropped file, as `{ path, file }`. Call it during the event, after which the list is gone. */
export async function listDroppedFiles(transfer) {
  const files = [];
  const entries = [];
  for (const item of [...transfer.items].filter((item) => item.kind === "file")) {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) entries.push(entry);
    else files.push({ path: file.name, file });
  }
  // The list grows as folders are opened.
  for (const entry of entries) {
    checkCount(entries.length);
    if (entry.isDirectory) {
      entries.push(...await listFolder(entry));
    } else {
      const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
      files.push({ path: entry.fullPath.slice(1), file });
    }
  }
  return files;
}

/** A folder's entries, without hidden ones such as `.git`. */
async function listFolder(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch.filter((entry) => !entry.name.startsWith(".")));
    checkCount(entries.length);
  }
}

function checkCount(count) {
  if (count > MAX_FILES) throw new Error(`it has more than ${MAX_FILES} files`);
}

/** Turns each `{ path, file }` into `{ path, contents }`. */
export function readFiles(files) {
  checkCount(files.length);
  if (files.reduce((bytes, { file }) => bytes + file.size, 0) > MAX_MEGABYTES * 2 ** 20) {
    throw new Error(`it is over the limit of ${MAX_MEGABYTES} MB`);
  }
  const read = async ({ path, file }) => ({ path, contents: new Uint8Array(await file.arrayBuffer()) });
  return Promise.all(files.map(read));
}
