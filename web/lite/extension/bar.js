// The bar above the menus: where the work is kept, what can be done with it, and what is wrong.
import { home, inSite, lackMatplotlib, pages, tr, versions } from "./config.js";
import { download, openFreshCopy, openHandout, pathForOwnCopy } from "./files.js";

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export class Bar {
  #warnings = new Set();
  #starting = new Set();

  constructor(app, notebooks, dialogs) {
    Object.assign(this, { app, notebooks, dialogs });
    this.chooser = element("input", { type: "file", hidden: true });
    this.chooser.onchange = () => this.#attempt(() => this.#upload());
    this.back = element("a", {}, tr("← The course"));
    this.download = this.#button(tr("Download"), () => download(this.#notebook));
    this.fresh = this.#button(tr("Fresh copy"), () => this.#offerFreshCopy());
    const upload = this.#button(tr("Open a handout"), () => this.chooser.click());
    const kept = tr("Your work is saved in this browser only. Download it to keep it safe.");
    const row = element(
      "div",
      { className: "w2v-row" },
      this.back,
      element("span", { className: "w2v-kept" }, kept),
      element("span", { className: "w2v-buttons" }, this.download, upload, this.fresh),
    );
    this.notices = element("div", { role: "status" });
    this.node = element("div", {}, element("div", {}, row, this.notices, this.chooser));

    const refresh = () => this.#refresh();
    app.shell.currentChanged.connect(refresh);
    notebooks.widgetAdded.connect((_, panel) => {
      panel.context.ready.then(refresh);
      panel.context.pathChanged.connect(refresh);
    });
    refresh();
  }

  /** Show `text` for the rest of this visit. */
  warn(text) {
    this.#warnings.add(text);
    this.#refresh();
  }

  /** Say that Python is loading until `kernel` is ready, or why it never will be. */
  async follow(kernel) {
    this.#starting.add(kernel);
    this.#refresh();
    try {
      await kernel.ready;
    } catch (error) {
      if (kernel.isDisposed) return;
      const reason = String(error).trim().split("\n").pop();
      const message = tr(
        "Python could not start ({reason}). Check that you are online, and reload the page.",
        { reason },
      );
      this.warn(message);
    } finally {
      this.#starting.delete(kernel);
      this.#refresh();
    }
  }

  get #notebook() {
    const widget = this.app.shell.currentWidget;
    return widget && this.notebooks.has(widget) ? widget : null;
  }

  #refresh() {
    const panel = this.#notebook;
    const path = panel?.context.path ?? "";
    this.back.href = inSite(pages[path] ?? home);
    this.download.disabled = !panel?.context.isReady;
    this.fresh.disabled = this.download.disabled || !(path in versions);

    const notices = [...this.#warnings];
    if (!this.fresh.disabled && panel.model.getMetadata("w2v_version") !== versions[path]) {
      notices.push(
        tr("The course has a newer version of this notebook. Fresh copy opens it, and keeps yours."),
      );
    }
    if (lackMatplotlib.includes(path)) {
      notices.push(
        tr("This site was built without matplotlib, so a lesson can be read here but not run. Exercises do run."),
      );
    }
    if (this.#starting.size) {
      notices.push(tr("Python is loading. Cells will run when it is ready."));
    }
    this.notices.replaceChildren(...notices.map((text) => element("p", {}, text)));
  }

  #button(label, action) {
    return element("button", { type: "button", onclick: () => this.#attempt(action) }, label);
  }

  async #attempt(action) {
    try {
      await action();
    } catch (error) {
      this.dialogs.showErrorMessage(tr("That did not work"), error.message);
    }
  }

  async #upload() {
    const [file] = this.chooser.files;
    this.chooser.value = "";
    if (file) await openHandout(this.app, file);
  }

  async #offerFreshCopy() {
    const panel = this.#notebook;
    const path = await pathForOwnCopy(this.app, panel);
    const { button } = await this.dialogs.showDialog({
      title: tr("Fresh copy"),
      body: tr("The course's original will open. Your own copy stays beside it, as {path}.", { path }),
    });
    if (button.accept) await openFreshCopy(this.app, panel, path);
  }
}
