// Fits JupyterLite to the course.
import { Bar } from "./bar.js";
import { inSite, lackMatplotlib, pages, versions } from "./config.js";
import { mendKernels, tellPath } from "./kernels.js";
import { guardWork } from "./saving.js";

const NARROW = 760; // pixels

export default async function makePlugin(shared) {
  const { Widget } = await shared("@lumino/widgets");
  const dialogs = await shared("@jupyterlab/apputils");
  const { INotebookTracker } = await shared("@jupyterlab/notebook");
  const { IKernelSpecs } = await shared("@jupyterlite/services");
  const { IServiceWorkerManager } = await shared("@jupyterlite/apputils");

  function activate(app, notebooks, kernelSpecs, serviceWorker) {
    const bar = new Bar(app, notebooks, dialogs);
    addHeader(app, new Widget({ node: bar.node }));
    mendKernels(app, kernelSpecs, serviceWorker, bar);
    notebooks.widgetAdded.connect((_, panel) => {
      tellPath(panel.sessionContext);
      panel.context.pathChanged.connect(() => nameInAddress(app));
    });
    app.restored.then(() => {
      nameInAddress(app);
      app.shell.currentChanged.connect(() => nameInAddress(app));
    });
    guardWork(app, notebooks);
    if (innerWidth < NARROW) makeRoom(app);
    document.addEventListener("click", followIntoBook, { capture: true });
  }

  return {
    id: "w2v-course:plugin",
    autoStart: true,
    requires: [INotebookTracker, IKernelSpecs, IServiceWorkerManager],
    activate,
  };
}

/** Put `widget` above the menus, with as much room as its wrapped text needs. */
function addHeader(app, widget) {
  const href = new URL("bar.css", import.meta.url);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  widget.id = "w2v-bar";
  app.shell.add(widget, "header");
  const content = widget.node.firstElementChild;
  new ResizeObserver(() => {
    widget.node.style.minHeight = `${content.offsetHeight}px`;
    widget.parent.fit();
  }).observe(content);
}

/** Keep the notebook in front in the page's address, so that a reload comes back to it. */
function nameInAddress(app) {
  const path = app.shell.currentWidget?.context?.path;
  if (!path) return;
  const url = new URL(location.href);
  url.searchParams.set("path", path);
  history.replaceState(history.state, "", url);
}

/** On a phone, the list of files gives way to each notebook that opens. */
function makeRoom(app) {
  const collapse = () => app.shell.collapseLeft();
  app.restored.then(() => app.shell.toggleSideTabBarVisibility("right"));
  app.shell.currentChanged.connect(collapse);
  app.commands.commandExecuted.connect((_, { id, result }) => {
    if (id === "docmanager:show-in-file-browser") result.then(collapse);
  });
}

/** A link to a lesson that cannot run here, or to a section to be read, opens the book. */
function followIntoBook(event) {
  const link = event.target.closest?.("a[href]");
  if (!link) return;
  const { pathname, hash } = new URL(link.href, location.href);
  const path = pathname.split("/files/").pop();
  const runsHere = path in versions && !lackMatplotlib.includes(path);
  if (!(path in pages) || (runsHere && !hash)) return;
  event.preventDefault();
  event.stopPropagation();
  open(inSite(pages[path] + hash));
}
