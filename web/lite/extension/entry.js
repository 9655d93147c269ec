// JupyterLab loads an extension through these two functions. Written out, they need no bundler.
(() => {
  const here = document.currentScript.src;
  let modules;

  async function shared(name) {
    const [provider] = Object.values(modules[name]);
    const factory = await provider.get();
    return factory();
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["w2v-course"] = {
    init(scope) {
      modules = scope;
    },
    async get(path) {
      const { default: makePlugin } = await import(new URL(path, here));
      const plugin = await makePlugin(shared);
      return () => [plugin];
    },
  };
})();
