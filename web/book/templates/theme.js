// In the page itself, so that the theme is set before anything is painted.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => {
    let chosen;
    try {
      chosen = localStorage.getItem("w2v-theme");
    } catch {
      // The reader has blocked storage.
    }
    document.documentElement.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
  };
  follow();
  system.addEventListener("change", follow);
}
