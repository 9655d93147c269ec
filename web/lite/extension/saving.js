// Saving the work every few seconds, safely.

export function guardWork(app, notebooks) {
  notebooks.widgetAdded.connect((_, panel) => mendSaving(panel.context));
  // A phone may end a hidden tab before the next autosave, and without asking.
  document.addEventListener("visibilitychange", () => {
    notebooks.forEach((panel) => {
      if (document.hidden && panel.model?.dirty) panel.context.save();
    });
  });
  // Once there is work, ask the browser not to delete it when the disk is short of room.
  const { fileChanged } = app.serviceManager.contents;
  fileChanged.connect(function persist() {
    fileChanged.disconnect(persist);
    navigator.storage?.persist?.();
  });
}

/**
 * JupyterLab takes two saves that overlap for a conflict, and takes what is typed during a save
 * for saved. So let saves take turns, and keep such a notebook marked as changed.
 */
function mendSaving(context) {
  const save = context.save.bind(context);
  let latest = Promise.resolve();
  let isWaiting = false;
  let hasChanged = false;
  context.model.contentChanged.connect(() => (hasChanged = true));

  async function takeTurn() {
    isWaiting = false;
    hasChanged = false;
    await save();
    if (hasChanged) context.model.dirty = true;
  }

  context.save = () => {
    if (!isWaiting) latest = latest.then(takeTurn, takeTurn);
    isWaiting = true;
    return latest;
  };
}
