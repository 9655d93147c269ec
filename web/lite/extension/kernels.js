// Starting kernels.
import { language, tr } from "./config.js";

export function mendKernels(app, kernelSpecs, serviceWorker, bar) {
  // JupyterLite gives one kernel to all notebooks of one name, such as a lesson and its exercise.
  const { sessions } = app.serviceManager;
  const startSession = sessions.startNew.bind(sessions);
  sessions.startNew = (options, ...rest) => {
    return startSession({ ...options, name: options.path }, ...rest);
  };

  // Only through the service worker can Python reach the student's files, and keep progress.
  const filesReady = canReachFiles(serviceWorker);
  filesReady.then((reached) => {
    if (reached) return;
    bar.warn(
      tr("This window cannot keep your progress. Use one that is not private, and an https address."),
    );
  });

  app.started.then(() => {
    const create = kernelSpecs.factories.get("python");
    kernelSpecs.factories.set("python", async (options) => {
      await filesReady;
      const kernel = await create(options);
      bar.follow(kernel);
      return kernel;
    });
  });
}

async function canReachFiles(serviceWorker) {
  if (!navigator.serviceWorker) return false;
  try {
    await serviceWorker.ready;
  } catch {
    return false;
  }
  await navigator.serviceWorker.ready;
  return true;
}

/** Tell each new kernel of a notebook where the notebook lies, and the page's language. */
export function tellPath(sessionContext) {
  function tell() {
    const kernel = sessionContext.session?.kernel;
    if (kernel?.connectionStatus !== "connected") return;
    kernel.createComm("w2v-notebook").open({ path: sessionContext.path, language });
  }
  sessionContext.kernelChanged.connect(tell);
  sessionContext.connectionStatusChanged.connect(tell);
  sessionContext.propertyChanged.connect(tell);
}
