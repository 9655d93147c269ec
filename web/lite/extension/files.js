// The student's files: out of the browser, into it, and back to the original.
import { tr } from "./config.js";

const HANDOUTS = "handouts";

/** Save the notebook to the student's computer, as it is on the screen. */
export function download(panel) {
  const text = JSON.stringify(panel.model.toJSON(), null, 1);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  link.download = panel.context.path.split("/").pop();
  link.click();
}

/** Store a notebook from the student's computer, never in another's place, and open it. */
export async function openHandout(app, file) {
  const { contents } = app.serviceManager;
  const content = await notebookIn(file);
  await contents.save(HANDOUTS, { type: "directory" });
  // JupyterLite reads a colon as a drive, and a per cent sign as an escape.
  const stem = file.name.replace(/(\.ipynb)?(\.json|\.txt)?$/i, "").replace(/[:%]/g, "_");
  const path = await freePath(contents, `${HANDOUTS}/${stem}`);
  await contents.save(path, { type: "notebook", format: "json", content });
  await open(app, path);
}

async function notebookIn(file) {
  const complaint = tr(
    "{name} is not a whole notebook. Choose the .ipynb file from your instructor; if it came in a .zip file, unpack that first.",
    { name: file.name },
  );
  let notebook;
  try {
    notebook = JSON.parse(await file.text());
  } catch {
    throw new Error(complaint);
  }
  if (!Array.isArray(notebook?.cells)) throw new Error(complaint);
  return notebook;
}

/** Where the student's copy of a notebook will go, when the original takes its place. */
export function pathForOwnCopy(app, panel) {
  const stem = panel.context.path.replace(/\.ipynb$/, "");
  return freePath(app.serviceManager.contents, tr("{name}-mine", { name: stem }));
}

/** Move the student's copy aside. That uncovers the site's, which it was hiding. */
export async function openFreshCopy(app, panel, ownPath) {
  const { path } = panel.context;
  await panel.context.save();
  await app.serviceManager.contents.rename(path, ownPath);
  await open(app, path);
}

async function freePath(contents, stem) {
  const folder = await contents.get(stem.slice(0, stem.lastIndexOf("/")), { content: true });
  const taken = new Set(folder.content.map((file) => file.path));
  let path = `${stem}.ipynb`;
  for (let number = 2; taken.has(path); number++) path = `${stem}-${number}.ipynb`;
  return path;
}

async function open(app, path) {
  await app.commands.execute("docmanager:open", { path });
  await app.commands.execute("filebrowser:go-to-path", { path, dontShowBrowser: true });
}
