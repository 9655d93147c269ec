"""A student's tab of JupyterLite."""

import json

from web import lite

PANEL = "window.jupyterapp?.shell.currentWidget"
RUN_CELLS = f"""async sources => {{
    const {{ kernel }} = {PANEL}.sessionContext.session;
    const results = [];
    for (const code of sources) {{
        const outputs = [];
        const request = kernel.requestExecute({{ code }});
        request.onIOPub = ({{ header, content }}) => {{
            outputs.push({{ output_type: header.msg_type, ...content }});
        }};
        await request.done;
        results.push(outputs);
    }}
    return JSON.stringify(results);
}}"""
OUTPUTS = ("stream", "display_data", "execute_result", "error")


class Tab:
    def __init__(self, visitor, notebook="", language="en", under=""):
        self.page = visitor.open(under + lite.address(notebook, language))
        self.bar = self.page.locator("#w2v-bar")
        self.page.wait_for_function("window.jupyterapp", polling=200)
        self.page.evaluate("async () => { await jupyterapp.restored }")
        if notebook:
            self.wait_for(notebook)

    def wait_for(self, path):
        """Until the notebook at `path` is in front, and has been given a kernel."""
        self.page.wait_for_function(
            f"path => {PANEL}?.context?.isReady && {PANEL}.sessionContext.session?.path === path",
            arg=path,
            polling=200,
        )

    def ask(self, expression):
        """The value of some JavaScript about the notebook in front, which it calls `panel`."""
        return self.page.evaluate(f"async () => {{ const panel = {PANEL}; return {expression} }}")

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def press(self, label):
        self.bar.get_by_role("button", name=label).click()

    def upload(self, file):
        with self.page.expect_file_chooser() as chooser:
            self.press("Open a handout")
        chooser.value.set_files(file)

    def notebook(self):
        return self.ask("panel.model.toJSON()")

    def cell(self, grade_id):
        """The position of a cell, by nbgrader's name for it."""
        cells = self.notebook()["cells"]
        return [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in cells].index(
            grade_id
        )

    def source(self, grade_id):
        return self.notebook()["cells"][self.cell(grade_id)]["source"]

    def write(self, position, source):
        self.ask(f"panel.model.cells.get({position}).sharedModel.setSource({json.dumps(source)})")

    def wait_until_saved(self):
        self.page.wait_for_function(f"!{PANEL}.model.dirty", polling=200)

    def run(self, *sources):
        """The outputs of each of `sources`, run in the notebook's kernel but not in its cells."""
        results = json.loads(self.page.evaluate(RUN_CELLS, sources))
        return [[out for out in outputs if out["output_type"] in OUTPUTS] for outputs in results]

    def says(self, source):
        """All the text that `source` shows."""
        (outputs,) = self.run(source)
        return text_of(outputs)


def text_of(outputs, kinds=("text/plain",)):
    """What outputs say, however the streams were cut up."""
    text = ""
    for output in outputs:
        text += output.get("text", "") + "".join(output.get("traceback", []))
        for kind in kinds:
            text += output.get("data", {}).get(kind, "")
    return text
