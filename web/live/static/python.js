// The page's end of its one kernel: requests to worker.js, and the widgets' messages both ways.

const HERE = new URL(import.meta.url);

/** Why Python is of no use. `why` names a sentence of wording.py, and the rest are its fields. */
class Failure {
  constructor(why, fields) {
    Object.assign(this, { why }, fields);
  }
}

async function fetchManifest() {
  const file = "manifest.json";
  // It names today's files, so a cache must ask the server before it answers.
  const response = await fetch(new URL(file, HERE), { cache: "no-cache" }).catch(() => {
    throw new Failure("unreachable", { file });
  });
  if (!response.ok) throw new Failure("refused", { file, status: response.status });
  return response.json();
}

function loadManager(file) {
  return new Promise((resolve, reject) => {
    if (window.HTMLManager) return resolve();
    const script = document.createElement("script");
    script.src = new URL(file.address, HERE);
    script.onload = resolve;
    script.onerror = () => reject(new Failure("unreachable", { file: "ipywidgets.js" }));
    document.head.append(script);
  });
}

/**
 * Starts loading when it is made. `onProgress` hears of the bytes. `onFailure` is called at most
 * once, and after it nothing that was asked is answered: make another.
 */
export class Python {
  #worker;
  #manifest;
  #manager;
  #failed = false;
  #onFailure;
  #asked = 0;
  #waiting = new Map(); // what to do with each request's messages, by its id
  #handlers = new Map(); // each comm's callbacks, by its id
  #views = [];
  #delivered = Promise.resolve();

  constructor({ onProgress, onFailure }) {
    this.#onFailure = onFailure;
    this.#manifest = this.#guard(this.#start(onProgress));
  }

  /** Run a script that ends in a widget, and put the widget into `element`. */
  show(script, page, element) {
    return this.#guard(this.#show(script, page, element));
  }

  /** The HTML that the kernel answers to a request. */
  async html(request) {
    await this.#manifest;
    const [{ html }] = await new Promise((resolve) => this.#ask(request, resolve));
    return html;
  }

  async #start(onProgress) {
    if (typeof WebAssembly !== "object") throw new Failure("noWebAssembly");
    this.#worker = new Worker(new URL(`worker.js${HERE.search}`, HERE), { type: "module" });
    this.#worker.onerror = ({ message }) => {
      if (message) this.#fail(new Failure("crashed", { error: message }));
      else this.#fail(new Failure("unreachable", { file: "worker.js" }));
    };
    this.#worker.onmessage = ({ data }) => {
      if (data.failure) this.#fail(data.failure);
      else if (data.progress) onProgress(data.progress);
      else this.#receive(data);
    };
    const manifest = await fetchManifest();
    this.#worker.postMessage({ manifest });
    return manifest;
  }

  async #show(script, page, element) {
    const manifest = await this.#manifest;
    this.#manager ??= this.#guard(loadManager(manifest.manager).then(() => new HTMLManager()));
    const vectors = script.trained ? { [script.trained]: manifest.vectors[page] } : {};
    const request = { action: "show", code: script.code, vectors };
    const messages = await new Promise((resolve) => this.#ask(request, resolve));
    const manager = await this.#manager;
    const model = await manager.get_model(messages.find(({ type }) => type === "view").comm);
    const view = await manager.create_view(model);
    this.#views.push(view);
    await manager.display_view(view, element);
    await drawn(view);
  }

  #ask(request, whenDone) {
    const id = String(++this.#asked);
    this.#waiting.set(id, whenDone);
    this.#worker.postMessage({ id, request });
    return id;
  }

  // As in JupyterLab, a message is handled only once the one before it has been.
  #receive({ id, messages }) {
    const handled = this.#delivered.then(async () => {
      for (const message of messages) await this.#deliver(message, id);
      this.#waiting.get(id)(messages);
      this.#waiting.delete(id);
    });
    this.#delivered = this.#guard(handled);
  }

  async #deliver({ type, comm, data, metadata }, id) {
    const message = { content: { comm_id: comm, data }, metadata, parent_header: { msg_id: id } };
    if (type === "comm_open") {
      await (await this.#manager).handle_comm_open(this.#comm(comm), message);
    } else {
      await this.#handlers.get(comm)?.[type]?.(message);
    }
  }

  /** The channel between a widget's two halves, as ipywidgets expects it. */
  #comm(id) {
    const handlers = {};
    this.#handlers.set(id, handlers);
    const idle = { content: { execution_state: "idle" } };
    return {
      comm_id: id,
      on_msg: (handler) => (handlers.comm_msg = handler),
      on_close: (handler) => (handlers.comm_close = handler),
      close() {},
      // A widget holds its next change back until the kernel is idle again.
      send: (data, callbacks) =>
        this.#ask({ action: "send", comm_id: id, data }, () => callbacks?.iopub?.status?.(idle)),
    };
  }

  /** The promise, except that a rejection is the kernel's failure and then it never settles. */
  #guard(promise) {
    return promise.catch((error) => {
      if (error instanceof Failure) this.#fail(error);
      else this.#fail(new Failure("crashed", { error: String(error) }));
      return new Promise(() => {});
    });
  }

  #fail(failure) {
    if (this.#failed) return;
    this.#failed = true;
    this.#worker?.terminate();
    for (const view of this.#views) view.remove();
    this.#onFailure(failure);
  }
}

/** Wait for all the views inside a box, which it makes one by one. */
async function drawn(view) {
  const children = await Promise.all(view.children_views?.views ?? []);
  await Promise.all(children.map(drawn));
}
